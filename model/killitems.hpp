// _bt_killitems: sets LP_DEAD on entries whose rows a scan found dead. It matches entries by TID
// alone, so it needs proof that no TID was recycled: an unbroken pin, or an unchanged LSN.
#pragma once

#include "model/scan.hpp"

namespace pinproof::model {

// Whether a leaf, pinned and share-locked again, is still as it was when its LSN was saved.
using Recheck = bool (*)(Buffer& leaf, Lsn saved);

// Returns how many of the remembered entries it found.
int bt_killitems(Scans& scans, Recheck is_unchanged);

void define_killitems_operations(World& world);

}  // namespace pinproof::model
