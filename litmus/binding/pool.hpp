// The `pool` world, with all of its protocols and their variants.
#pragma once

#include "litmus/binding/eviction.hpp"
#include "litmus/variants/eviction.hpp"
