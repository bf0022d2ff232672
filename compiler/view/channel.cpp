#include "compiler/view/channel.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "base/write_all.h"

namespace sheave {

NLOHMANN_JSON_SERIALIZE_ENUM(Severity,
                             {{Severity::Note, "note"}, {Severity::Warning, "warning"}, {Severity::Error, "error"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Location, file, line, column, source_line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Message::Note, location, text)

void to_json(nlohmann::json& json, const Message& message) {
  json = {{"severity", message.severity}, {"number", message.code}, {"code", name_of(message.code)},
          {"location", message.location}, {"text", message.text},   {"notes", message.notes}};
}

void from_json(const nlohmann::json& json, Message& message) {
  message = {json.at("severity"), json.at("number"), json.at("location"), json.at("text"), json.at("notes")};
}

namespace view {
namespace {

using Sizes = std::array<std::uint64_t, 2>;

bool receive_all(int socket, char* bytes, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = recv(socket, bytes + done, size - done, 0);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return true;
}

}  // namespace

bool send_frame(int socket, const Json& head, std::string_view body) {
  const std::string text = text_of(head);
  const Sizes sizes{text.size(), body.size()};
  return write_all(socket, std::string(reinterpret_cast<const char*>(sizes.data()), sizeof(sizes)) + text) &&
         write_all(socket, body);
}

std::optional<Frame> receive_frame(int socket) {
  // A model's C code may write to any descriptor, so what arrives need not be a frame.
  constexpr std::uint64_t kLargest = std::uint64_t{1} << 31U;
  Sizes sizes{};
  if (!receive_all(socket, reinterpret_cast<char*>(sizes.data()), sizeof(sizes))) return std::nullopt;
  if (sizes[0] > kLargest || sizes[1] > kLargest) return std::nullopt;
  std::string head(sizes[0], '\0'), body(sizes[1], '\0');
  if (!receive_all(socket, head.data(), head.size()) || !receive_all(socket, body.data(), body.size()))
    return std::nullopt;
  Json parsed = Json::parse(head, nullptr, false);
  if (!parsed.is_object()) return std::nullopt;
  return Frame{std::move(parsed), std::move(body)};
}

std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace view
}  // namespace sheave
