// The `pool` world, with all of its protocols and their variants.
#pragma once

#include "litmus/binding/eviction.hpp"
#include "litmus/binding/recent_buffer.hpp"
#include "litmus/binding/root_cache.hpp"
#include "litmus/variants/eviction.hpp"
#include "litmus/variants/recent_buffer.hpp"
#include "litmus/variants/root_cache.hpp"
