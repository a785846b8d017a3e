#include "app/completion.h"

#include "ui/document/library.h"

namespace lab::app {
namespace {

/// CLI11 gives an option's choices only as part of its type's name: "TEXT:{csv,json}".
std::vector<std::string> choicesOf(const CLI::Option& option) {
    const std::string type = option.get_type_name();
    const std::size_t open = type.find('{');
    if (open == std::string::npos)
        return {};
    return CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ',');
}

} // namespace

std::vector<std::string> completionsOf(const CLI::App& program, const std::vector<std::string>& words) {
    const auto verbs = program.get_subcommands([](const CLI::App* verb) { return !verb->get_group().empty(); });
    const auto verb = std::ranges::find(verbs, words.front(), &CLI::App::get_name);
    const CLI::App& command = words.size() > 1 && verb != verbs.end() ? **verb : program;

    std::vector<std::string> found;
    if (words.back().starts_with('-')) {
        for (const CLI::Option* option : command.get_options())
            for (const std::string& name : option->get_lnames())
                found.push_back("--" + name);
        return found;
    }
    if (const CLI::Option* option = words.size() > 1 ? command.get_option_no_throw(words[words.size() - 2]) : nullptr;
        option && option->get_items_expected_min() > 0)
        return choicesOf(*option);
    if (words.size() == 1)
        std::ranges::transform(verbs, std::back_inserter(found), &CLI::App::get_name);
    if (command.get_option_no_throw("SCENARIO"))
        std::ranges::transform(catalog(), std::back_inserter(found), &CatalogEntry::name);
    return found;
}

} // namespace lab::app
