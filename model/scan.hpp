// Forward index scans, which copy one leaf at a time and visit the heap with no lock on the leaf.
#pragma once

#include <array>
#include <cstdint>

#include "model/table.hpp"

namespace pinproof::model {

// BTScanOpaqueData, without the position.
struct ScanState {
  bool begun = false;
  scenario::ScanKind kind = scenario::ScanKind::plain;
  bool drop_pin = false;
  std::uint8_t next_leaf = 0;
};

// BTScanPosItem.
struct ScanItem {
  IndexEntry entry;
  std::int32_t offset = 0;
  // Membership of killedItems.
  std::int32_t is_killed = 0;
};

// BTScanPosData. A scan with no items has released its leaf.
struct ScanPosition {
  std::array<ScanItem, scenario::leaf_capacity> items{};
  // Saved only by a scan that drops its pin.
  Lsn lsn = 0;
  std::int32_t leaf = 0;
  std::int16_t item_count = 0;
  std::int16_t next_item = 0;
};

// Each backend's scan.
struct Scans {
  explicit Scans(World& world);

  // The running backend's scan, which must have begun.
  ScanState require_begun();

  Table& table;
  Private<ScanState> state;
  Private<ScanPosition> position;
};

// What btrescan chooses.
bool may_drop_pin(const Table& table, scenario::ScanKind kind);
void begin_scan(Scans& scans, scenario::ScanKind kind, bool drop_pin);

int fetch_row(Scans& scans);

void define_scan_operations(World& world);

}  // namespace pinproof::model
