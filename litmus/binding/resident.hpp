// The `resident` world, with all of its protocols and their variants.
#pragma once

#include "litmus/binding/final_state.hpp"
#include "litmus/binding/header_lock.hpp"
#include "litmus/binding/killitems.hpp"
#include "litmus/binding/lsn.hpp"
#include "litmus/binding/mark_restore.hpp"
#include "litmus/binding/pin.hpp"
#include "litmus/binding/vacuum.hpp"
#include "litmus/variants/header_lock.hpp"
#include "litmus/variants/killitems.hpp"
#include "litmus/variants/lsn.hpp"
#include "litmus/variants/mark_restore.hpp"
#include "litmus/variants/pin.hpp"
#include "litmus/variants/vacuum.hpp"
