// The page's files, and the calls of web/src/api.ts.
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "base/files.h"
#include "compiler/view/server/http.h"
#include "compiler/view/server/live_model.h"
#include "compiler/view/view.h"
#include "runtime/failure.h"
#include "runtime/run/console.h"

namespace sheave::view {
namespace {

struct Asset {
  const char* path;
  const char* file;
  const char* type;
};

/// No other file is ever served, and no part of a request becomes a file's name.
constexpr Asset kAssets[] = {{"", "index.html", "text/html; charset=utf-8"},
                             {"page.js", "page.js", "text/javascript; charset=utf-8"},
                             {"page.css", "page.css", "text/css; charset=utf-8"},
                             {"icon.svg", "icon.svg", "image/svg+xml"}};

std::map<std::string, HttpResponse> read_assets(const std::string& installation) {
  std::map<std::string, HttpResponse> assets;
  for (const Asset& asset : kAssets) {
    const std::string path = installation + "/share/sheave/page/" + asset.file;
    if (!is_file(path)) {
      throw Error(Code::File, {},
                  "the page has not been built, so there is no '{}'; run './dev page' in Sheave's sources", path);
    }
    assets[asset.path] = {.type = asset.type, .body = read_bytes(path).value_or("")};
  }
  return assets;
}

HttpResponse problem(unsigned status, const std::string& text) { return {status, "text/plain; charset=utf-8", text}; }
HttpResponse done() { return {.body = "null"}; }
HttpResponse gone() { return problem(404, "There is no such thing here."); }

class Site {
 public:
  explicit Site(const Subject& subject) : subject_(subject), assets_(read_assets(subject.request.installation)) {
    for (const auto& paths : {subject.request.sources, subject.results}) {
      for (const std::string& path : paths) {
        if (access(path.c_str(), R_OK) != 0)
          throw Error(Code::File, {}, "cannot read '{}': {}", path, std::strerror(errno));
      }
    }
    for (const std::string& path : subject.results) {
      watcher_.add(path);
      open(path);
    }
    if (subject.has_model()) model_.emplace(subject, board_, watcher_);
  }

  /// The threads last as long as the process.
  void start() {
    if (model_) std::thread([this] { model_->conduct(); }).detach();
    std::thread([this] { follow_files(); }).detach();
  }

  HttpResponse handle(const HttpRequest& request) {
    if (!request.is_post) return assets_.contains(request.path) ? assets_.at(request.path) : gone();
    try {
      return call(request.path, Json::parse(request.body));
    } catch (const Json::exception& error) {
      return problem(400, error.what());
    } catch (const runtime::Failure& failure) {
      return problem(500, failure.what());
    }
  }

 private:
  /// Reads a result, which takes the place of what the file held before. Throws a runtime::Failure.
  void open(const std::string& path) {
    Worker worker(subject_, {{"job", "read"}, {"path", path}});
    Frame frame = worker.receive();
    if (frame.head.at("ok") == false) throw runtime::Failure(frame.head.at("messages").at(0).get<Message>());
    const Json warnings = frame.head.at("messages");
    const auto run = std::make_shared<Run>();
    run->id = board_.next_id();
    run->catalog = std::make_shared<const Catalog>(Catalog{run->id, std::move(frame.body)});
    run->file = path;
    while ((frame = worker.receive()).head.at("kind") == "rows") run->rows.append(frame.head.at("count"), frame.body);
    run->details = std::move(frame.body);
    run->state = Run::State::Done;
    board_.change([&] {
      board_.complaints.erase(path);
      if (!warnings.empty()) board_.complaints[path] = warnings.front().get<Message>();
      const auto earlier = std::ranges::find(board_.runs, path, [](const auto& each) { return each->file; });
      (earlier != board_.runs.end() ? *earlier : board_.runs.emplace_back()) = run;
    });
  }

  [[noreturn]] void follow_files() {
    for (;;) {
      const std::set<std::string> saved = watcher_.wait();
      if (model_) model_->notice(saved);
      for (const std::string& path : subject_.results) {
        try {
          if (saved.contains(Watcher::name_of(path)) && is_file(path)) open(path);
        } catch (const runtime::Failure& failure) {
          board_.change([&] { board_.complaints[path] = failure.message(); });
        }
      }
    }
  }

  HttpResponse call(const std::string& name, const Json& given) {
    if (name == "state") return {.body = text_of(board_.state_after(given.at("seen")))};
    if (name == "catalog") {
      const std::shared_ptr<const Catalog> catalog = board_.catalog(given.at("id"));
      return catalog != nullptr ? HttpResponse{.body = catalog->text} : gone();
    }
    if (name == "columns" || name == "details" || name == "keep") {
      const std::shared_ptr<Run> run = board_.run(given.at("run"));
      return run != nullptr ? call_on(*run, name, given) : gone();
    }
    if (!model_) return gone();
    if (name == "drawing") return {.body = model_->draw(given.at("component"))};
    if (name == "settings") return model_->apply(given) ? done() : problem(400, "A value does not suit its parameter.");
    if (name != "stop") return gone();
    model_->stop();
    return done();
  }

  HttpResponse call_on(Run& run, const std::string& name, const Json& given) {
    if (name == "columns") {
      std::optional<std::string> bytes =
          run.rows.read(given.at("columns").get<std::vector<std::size_t>>(), given.at("rows"));
      return bytes ? HttpResponse{.type = "application/octet-stream", .body = std::move(*bytes)} : gone();
    }
    if (name == "details") return {.body = board_.read([&] { return run.details.empty() ? "null" : run.details; })};
    const bool is_kept = given.at("kept");
    board_.change([&] { run.is_kept = is_kept; });
    return done();
  }

  const Subject& subject_;
  std::map<std::string, HttpResponse> assets_;
  Board board_;
  Watcher watcher_;
  std::optional<LiveModel> model_;
};

}  // namespace

void serve(const Subject& subject, std::uint16_t port, FunctionRef<void(const std::string&)> announce) {
  // A worker may end at any time. Unlike SIG_IGN, a handler is not handed on to the programs that a model starts.
  runtime::handle_signal(SIGPIPE, [](int /*signal*/) {}, SA_RESTART);
  Site site(subject);
  HttpServer server(port);
  announce(server.address());
  site.start();
  server.serve([&](const HttpRequest& request) { return site.handle(request); });
}

}  // namespace sheave::view
