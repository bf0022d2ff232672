// What the server and a worker say to each other. The server begins with one of three jobs:
//
//   {job: "draw", component, set}   answered by "drawing"
//   {job: "read", path}             answered by "catalog" and, if that is ok, by "rows"... and "end"
//   {job: "compile", set}           answered by "catalog"; then each {set, stopTime} by "rows"... and "end"
//
// web/src/api.ts has the fields that go on to the page.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "base/message.h"

namespace sheave {

void to_json(nlohmann::json& json, const Message& message);
void from_json(const nlohmann::json& json, Message& message);

namespace view {

using Json = nlohmann::json;

/// A worker has this variable in its environment, and its end of the channel at that descriptor.
inline constexpr const char* kWorkerVariable = "SHEAVE_VIEW_WORKER";
inline constexpr int kWorkerDescriptor = 3;

struct Frame {
  Json head;
  std::string body;  ///< Passed on unread: a catalog as JSON, or a block of rows as doubles, by columns.
};

/// Both say so if the other process has gone. Sending then also raises SIGPIPE, which only the server outlives.
bool send_frame(int socket, const Json& head, std::string_view body = {});
std::optional<Frame> receive_frame(int socket);

/// Bytes that are not UTF-8, as in a path, become replacement characters.
std::string text_of(const Json& json);

}  // namespace view
}  // namespace sheave
