// Gives the world's shared variables names and decoded values, for traces.
#pragma once

#include <fmt/core.h>

#include <string>

#include "litmus/binding/world.hpp"

namespace pinproof::binding {

std::string describe_state(std::uint32_t bits);
std::string describe_content_lock(std::uint32_t bits);
std::string describe_latch(std::uint32_t bits);
std::string describe_lsn(impl::Lsn lsn);
std::string describe_lsn_high(std::uint32_t half);
std::string describe_lsn_low(std::uint32_t half);
std::string describe_backend(impl::BackendId backend);
std::string describe_block(impl::BlockNumber block);
std::string describe_tuple(impl::Tuple tuple);
std::string describe_entry(impl::IndexEntry entry);

// `pattern` has one {}, for the field.
inline std::string field_name(const std::string& pattern, std::string_view field) {
  return fmt::format(fmt::runtime(pattern), field);
}

template <class Variable, class Describe>
void label(const Variable& variable, const std::string& name, Describe describe) {
  variable.name(name);
  variable.describe_with(describe);
}

template <class Platform>
void label_lsn(const impl::LsnHalves<Platform>& lsn, const std::string& pattern, std::string_view field) {
  label(lsn.high, field_name(pattern, std::string(field) + "_high"), describe_lsn_high);
  label(lsn.low, field_name(pattern, std::string(field) + "_low"), describe_lsn_low);
}

template <class Platform>
void label_lsn(const impl::LsnWord<Platform>& lsn, const std::string& pattern, std::string_view field) {
  label(lsn.word, field_name(pattern, field), describe_lsn);
}

inline void label_lsn(impl::NoLsnCopy /*lsn*/, const std::string& /*pattern*/, std::string_view /*field*/) {}

template <class Config>
void label_buffer(const impl::BufferPool<Config>& pool, impl::BufferId buffer, const std::string& pattern) {
  const auto& descriptor = pool.descriptors[buffer];
  label(descriptor.header.word, field_name(pattern, "state"), describe_state);
  label(descriptor.content_lock.word, field_name(pattern, "content_lock"), describe_content_lock);
  label(descriptor.cleanup_waiter, field_name(pattern, "waiter"), describe_backend);
  descriptor.tag.name(field_name(pattern, "tag"));
  label_lsn(descriptor.lsn_copy, pattern, "lsn_copy");
  label_lsn(pool.frames[buffer].lsn, pattern, "lsn");
}

template <class Variables, class... Describe>
void label_each(const Variables& variables, const std::string& name, Describe... describe) {
  for (std::size_t index = 0; index < variables.size(); ++index) {
    variables[index].name(fmt::format("{}[{}]", name, index));
    (variables[index].describe_with(describe), ...);
  }
}

template <class World>
void label_world(const World& world) {
  label(world.data_log.position, "log", describe_lsn);
  label(world.heap_log.position, "heap_log", describe_lsn);
  label(world.index_log.position, "index_log", describe_lsn);
  label_each(world.events, "event");
  world.visibility.bits[0].name("all_visible");
  for (impl::BackendId backend = 0; backend < scenario::max_backends; ++backend) {
    label(world.data.latches[backend].word, fmt::format("latch[{}]", backend), describe_latch);
    label(world.heap.latches[backend].word, fmt::format("heap_latch[{}]", backend), describe_latch);
    label(world.index.latches[backend].word, fmt::format("index_latch[{}]", backend), describe_latch);
  }
  for (impl::BufferId buffer = 0; buffer < scenario::max_buffers; ++buffer) {
    label_buffer(world.data, buffer, fmt::format("{{}}[{}]", buffer));
    world.data.frames[buffer].page.name(fmt::format("value[{}]", buffer));
  }
  label_buffer(world.heap, 0, "heap.{}");
  label_each(world.heap.frames[0].page.slots, "heap.slot", describe_tuple);
  for (impl::BufferId buffer = 0; buffer < scenario::max_leaves; ++buffer) {
    const std::string pattern = fmt::format("leaf[{}].{{}}", buffer);
    const auto& leaf = world.index.frames[buffer].page;
    label_buffer(world.index, buffer, pattern);
    leaf.count.name(field_name(pattern, "count"));
    leaf.high_key.name(field_name(pattern, "high_key"));
    label(leaf.right_link, field_name(pattern, "right_link"), describe_block);
    label_each(leaf.entries, field_name(pattern, "entry"), describe_entry);
    label_each(leaf.killed, field_name(pattern, "lp_dead"));
  }
}

}  // namespace pinproof::binding
