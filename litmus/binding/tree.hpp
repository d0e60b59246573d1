// The `tree` world, with all of its protocols and their variants.
#pragma once

#include "litmus/binding/array_keys.hpp"
#include "litmus/binding/split.hpp"
#include "litmus/variants/array_keys.hpp"
#include "litmus/variants/split.hpp"
