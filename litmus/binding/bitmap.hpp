// The `bitmap` world, with its protocol and that protocol's variants.
#pragma once

#include "litmus/binding/parallel_bitmap.hpp"
#include "litmus/variants/parallel_bitmap.hpp"
