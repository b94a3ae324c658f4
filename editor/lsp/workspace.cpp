#include "editor/lsp/workspace.hpp"

#include <algorithm>
#include <ranges>

#include "editor/lsp/main_source.hpp"

namespace wick::editor::lsp {

void Workspace::store_document(const Path& path) {
    const OpenDocument& document = open_documents_.at(path);
    documents_.set_document(path, document.encoding == TextEncoding::utf8
                                      ? document.text
                                      : std::make_shared<const TextDocument>(document.text->convert_to_code_page()));
    documents_.clear_disk_cache();
}

void Workspace::open_document(const Path& path, std::string text, std::optional<i64> version) {
    open_documents_[path] = {std::make_shared<const TextDocument>(std::move(text)),
                             detect_encoding(read_text_if_readable(path)), version};
    store_document(path);
    projects_.clear();
}

void Workspace::change_document(const Path& path, TextDocument text, std::optional<i64> version) {
    OpenDocument& document = open_documents_.at(path);
    document = {std::make_shared<const TextDocument>(std::move(text)), document.encoding, version, true};
    store_document(path);
    // A project with errors may have failed to find `path`, or may have stopped before including it.
    projects_.remove_if([&](const Project& project) {
        return project.analysis.assembly.has_errors() || project.analysis.has_input(path);
    });
}

void Workspace::save_document(const Path& path) {
    if (const auto entry = open_documents_.find(path); entry != open_documents_.end()) {
        entry->second.is_modified = false;
        entry->second.encoding = detect_encoding(read_text_if_readable(path));
        store_document(path);
    }
    invalidate_disk_state();
}

void Workspace::close_document(const Path& path) {
    open_documents_.erase(path);
    documents_.close_document(path);
    main_sources_.erase(path);
    projects_.clear();
}

void Workspace::invalidate_disk_state() {
    projects_.clear();
    main_sources_.clear();
    files_.invalidate_listings();
    documents_.clear_disk_cache();
}

bool Workspace::has_unsaved_input(const Analysis& analysis) const {
    // An undo, or an editor's reload of a file, is a change that no save follows.
    const auto differs_from_disk = [&](const Path& path) {
        const TextDocument saved(read_text_if_readable(path));
        const TextDocument& edited = documents_.get_document(path);
        return std::ranges::any_of(std::views::iota(1U, std::max(saved.get_line_count(), edited.get_line_count()) + 1),
                                   [&](u32 line) { return saved.get_line(line) != edited.get_line(line); });
    };
    return std::ranges::any_of(open_documents_, [&](const auto& entry) {
        return entry.second.is_modified && analysis.has_input(entry.first) && differs_from_disk(entry.first);
    });
}

Path Workspace::get_root(const Path& path) const {
    const auto root = std::ranges::find_if(roots, [&](const Path& other) { return is_in_directory(path, other); });
    return root != roots.end() ? *root : path.parent_path();
}

const Project& Workspace::get_source_project(const MainSource& source) {
    const auto project =
        std::ranges::find(projects_, source, [](const Project& other) -> const auto& { return other.analysis.source; });
    return project != projects_.end() ? *project : projects_.emplace_back(source, documents_);
}

const Project& Workspace::get_untested_project(const Path& main_path) {
    MainSource source{main_path, default_options};
    if (!source.options.cpu && !source.options.dialect) source.options.cpu = infer_source_cpu(main_path, documents_);
    // A build finds includes in its working directory, which is usually the root. The server's own may be any.
    source.options.include_directories.push_back(get_root(main_path));
    const Project& project = get_source_project(source);
    const std::optional<MainSource> object_source = find_object_source(project);
    return object_source ? get_source_project(*object_source) : project;
}

const Project& Workspace::get_project(const Path& path) {
    auto entry = main_sources_.find(path);
    if (entry == main_sources_.end())
        entry = main_sources_.emplace(path, list_projects_of(path, 1).front()->analysis.source).first;
    return get_source_project(entry->second);
}

std::vector<const Project*> Workspace::list_projects_of(const Path& path, std::size_t max_count) {
    std::vector<const Project*> projects;
    const auto add_if_includer = [&](const Project& project) {
        if (project.analysis.has_input(path) && !std::ranges::contains(projects, &project))
            projects.push_back(&project);
    };
    const Path root = get_root(path);
    const std::vector<SourceTest>& tests = files_.list_tests(path.parent_path(), root);
    const auto add_tests_of = [&](std::span<const Path> main_paths) {
        for (const SourceTest& test : tests) {
            if (projects.size() < max_count && std::ranges::contains(main_paths, test.source.path))
                add_if_includer(get_source_project(test.source));
        }
    };
    add_tests_of({&path, 1});
    if (projects.size() == max_count) return projects;

    const std::vector<Path> includers = files_.list_possible_includers(path, root);
    add_tests_of(includers);
    if (projects.empty() && !tests.empty() && tests.front().source.path != path)
        add_if_includer(get_source_project(tests.front().source));  // a macro or a define may compose the file name
    for (const Path& includer : includers) {
        const auto has_includer = [&](const Project* project) { return project->analysis.has_input(includer); };
        if (projects.size() < max_count && std::ranges::none_of(projects, has_includer))
            add_if_includer(get_untested_project(includer));
    }
    if (projects.empty()) projects.push_back(&get_untested_project(path));
    return projects;
}

std::vector<const Project*> Workspace::list_open_projects() {
    std::vector<const Project*> projects;
    for (const auto& [path, document] : open_documents_) {
        if (const Project* project = &get_project(path); !std::ranges::contains(projects, project))
            projects.push_back(project);
    }
    return projects;
}

std::vector<SourceTest> Workspace::list_tests_of(const MainSource& source, const Path& path) {
    std::vector<SourceTest> tests = files_.list_tests(path.parent_path(), get_root(path));
    std::erase_if(tests, [&](const SourceTest& test) { return test.source.path != source.path; });
    return tests;
}

}  // namespace wick::editor::lsp
