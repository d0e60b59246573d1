// `pinproof postgres code`: runs scenarios on PostgreSQL's own compiled functions.
#include <fmt/core.h>

#include "cli/command_line.hpp"
#include "cli/progress_line.hpp"
#include "cli/text_format.hpp"
#include "cli/workers.hpp"
#include "postgres/code/bitcode_program.hpp"
#include "postgres/code/options.hpp"
#include "postgres/code/output.hpp"

namespace pinproof::bitcode {
namespace {

void apply_mutations(Installation& installation, const std::vector<std::string>& wanted) {
  std::vector<std::string> names;
  std::ranges::transform(installation.mutations, std::back_inserter(names), &Mutation::name);
  for (const std::string& name : std::set(wanted.begin(), wanted.end())) {
    mutate(installation.module, installation.mutations[cli::choose("mutation", name, names)]);
  }
}

// Empty for a scenario that can be run, and for one whose check will say what is wrong with it.
std::optional<cli::Json> excuse_for(const cli::Input& input, const Module& module, const Options& options) {
  try {
    const scenario::Scenario scenario = scenario::load(cli::read_input(input), input.name);
    std::optional<std::string> obstacle = find_obstacle(module, scenario);
    if (!obstacle && !options.includes_long_searches && !scenario.settings.rows.empty() &&
        scenario.test.script->thread_count() >= 3) {
      obstacle = "three backends on a table make a long search, which needs --all or the file's name";
    }
    if (obstacle) {
      return cli::Json{{"name", scenario.test.preamble.name},
                       {"file", input.name},
                       {"protocol", scenario.protocol},
                       {"reason", *obstacle}};
    }
    return std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

// A file that was asked for by name is never left out, so it is an error if it cannot be run.
std::vector<cli::Input> choose_inputs(const Options& options, const Module& module, cli::Json& not_run) {
  std::vector<cli::Input> inputs;
  not_run = cli::Json::array();
  for (const cli::Input& input : cli::find_inputs(options.arguments)) {
    const bool is_named = std::ranges::count(options.arguments, input.name) > 0;
    if (std::optional<cli::Json> excuse = is_named ? std::nullopt : excuse_for(input, module, options)) {
      not_run.push_back(std::move(*excuse));
    } else {
      inputs.push_back(input);
    }
  }
  if (inputs.empty()) {
    throw std::runtime_error(fmt::format("no scenario there can be run on PostgreSQL. {}: {}",
                                         not_run.at(0).at("file").get<std::string>(),
                                         not_run.at(0).at("reason").get<std::string>()));
  }
  if (options.search.token && inputs.size() + not_run.size() != 1) {
    throw cli::UsageError("--replay needs one file");
  }
  return inputs;
}

int check_bitcode(const Options& options) {
  Installation installation = load_installation(options.sources);
  apply_mutations(installation, options.mutations);
  cli::Json document = describe_check(installation, options);
  const std::vector<cli::Input> inputs = choose_inputs(options, installation.module, document["not_run"]);
  if (!options.prints_json) {
    cli::print(heading_text(document));
  }

  cli::CheckOptions check{.limits = options.limits};
  check.other_search = [&](cli::Subject& subject, checker::Budget& budget, cli::Json& result) {
    return search_bitcode(installation, options.search, subject, budget, result);
  };
  cli::ProgressLine progress;
  std::vector<cli::Json> results;
  const auto on_result = [&](const cli::Json& raw) {
    const cli::Json& result = results.emplace_back(adapt_result(raw, options));
    progress.clear();
    if (cli::verdict_of(result) == checker::Verdict::error) {
      fmt::print(stderr, "{}", cli::error_text(result));
    }
    if (!options.prints_json) {
      cli::print(result_text(result, options.lists_outcomes || inputs.size() == 1));
    }
  };
  cli::check_in_workers(inputs, check, options.jobs,
                        {on_result, [&](const cli::Progress& now) { progress.show(now); }});
  progress.clear();
  document["results"] = results;
  cli::print(options.prints_json ? cli::dump(document, 1) + "\n" : closing_text(document));
  return cli::exit_status(results);
}

}  // namespace
}  // namespace pinproof::bitcode

int main(int argc, char** argv) {
  using namespace pinproof;
  return cli::run_main(argc, argv, [](const std::vector<std::string>& words) {
    const bitcode::Options options = bitcode::parse_options(words);
    if (!options.help.empty()) {
      cli::print(options.help);
      return 0;
    }
    return bitcode::check_bitcode(options);
  });
}
