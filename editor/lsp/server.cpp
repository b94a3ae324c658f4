// The language server's event loop. One thread reads messages and another runs tests; both post tasks to the main
// thread, which owns all state and assembles only when no further message is waiting.
#include "editor/lsp/server.hpp"

#include <functional>
#include <thread>

#include "editor/blocking_queue.hpp"
#include "editor/lsp/session.hpp"

namespace wick::editor::lsp {
namespace {

class LanguageServer {
public:
    LanguageServer(std::FILE* output, std::string_view version,
                   const assembler::engine::AssemblyOptions& default_options)
        : session_([output](const std::string& body) { write_framed_message(output, body); }, version,
                   default_options) {}

    int run(std::FILE* input) {
        std::thread([input, tasks = tasks_] {
            while (std::optional<FramedMessage> message = read_framed_message(input)) {
                tasks->push(
                    [body = std::move(*message)](LanguageServer& server) { server.session_.handle_message(body); });
            }
            tasks->push([](LanguageServer& server) { server.is_input_closed_ = true; });
        }).detach();
        while (!session_.has_exited() && !is_input_closed_) {
            tasks_->wait_and_pop()(*this);
            if (!tasks_->empty()) continue;
            session_.process_changes();
            if (!is_measuring_) start_measurement();
        }
        return session_.get_exit_status();
    }

private:
    using TaskQueue = BlockingQueue<std::function<void(LanguageServer&)>>;

    /// Runs any pending tests in the background, and then passes their cycles to the session.
    void start_measurement() {
        auto pending_tests = session_.take_pending_tests();
        if (!pending_tests) return;
        is_measuring_ = true;
        std::thread([tests = std::move(*pending_tests), tasks = tasks_] {
            std::map<Path, MeasuredCycles> results;
            for (const auto& [source, source_tests] : tests) results[source] = measure_routine_cycles(source_tests);
            tasks->push([results = std::move(results)](LanguageServer& server) {
                server.is_measuring_ = false;
                server.session_.set_measured_cycles(results);
            });
        }).detach();
    }

    Session session_;
    std::shared_ptr<TaskQueue> tasks_ = std::make_shared<TaskQueue>();
    bool is_input_closed_ = false, is_measuring_ = false;
};

}  // namespace

int run_language_server(std::FILE* input, std::FILE* output, std::string_view version,
                        const assembler::engine::AssemblyOptions& default_options) {
    return LanguageServer(output, version, default_options).run(input);
}

}  // namespace wick::editor::lsp
