#include "compiler/lsp/connection.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>

#include "base/text.h"
#include "base/write_all.h"
#include "compiler/support/diagnostics.h"

namespace sheave::lsp {
namespace {

constexpr std::string_view kLineEnd = "\r\n";
constexpr std::string_view kHeadEnd = "\r\n\r\n";
constexpr std::size_t kLongestHead = 4096;

Error no_frame() {
  return {Code::Usage, {}, "the input is not the Language Server Protocol; an editor starts 'sheave lsp' by itself"};
}

std::size_t content_length(std::string_view head) {
  constexpr std::string_view kField = "Content-Length:";
  for (std::size_t end = 0; (end = head.find(kLineEnd)) != std::string_view::npos;
       head.remove_prefix(end + kLineEnd.size())) {
    if (!equal_but_for_case(head.substr(0, kField.size()), kField)) continue;
    const std::string_view digits = trim(head.substr(kField.size(), end - kField.size()));
    std::uint32_t length = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), length).ec == std::errc{}) return length;
  }
  throw no_frame();
}

}  // namespace

bool Inbox::fill() {
  std::array<char, 1 << 16> buffer;
  const ssize_t count = read(descriptor_, buffer.data(), buffer.size());
  if (count > 0) bytes_.append(buffer.data(), static_cast<std::size_t>(count));
  return count > 0 || (count < 0 && errno == EINTR);
}

std::optional<std::string> Inbox::take() {
  const std::size_t head_end = bytes_.find(kHeadEnd);
  if (head_end == std::string::npos) {
    if (bytes_.size() > kLongestHead) throw no_frame();
    return std::nullopt;
  }
  const std::size_t start = head_end + kHeadEnd.size();
  const std::size_t length = content_length(std::string_view(bytes_).substr(0, start));
  if (bytes_.size() - start < length) return std::nullopt;
  std::string content = bytes_.substr(start, length);
  bytes_.erase(0, start + length);
  return content;
}

void send(int descriptor, std::string_view content) {
  const std::string frame = fmt::format("Content-Length: {}{}{}", content.size(), kHeadEnd, content);
  if (!write_all(descriptor, frame))
    throw Error(Code::File, {}, "cannot write to the editor: {}", std::strerror(errno));
}

}  // namespace sheave::lsp
