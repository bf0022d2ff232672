#include "compiler/support/source.h"

#include <fcntl.h>
#include <iconv.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <optional>

#include "compiler/support/diagnostics.h"

namespace sheave {
namespace {

constexpr std::size_t kMostFileBytes = std::size_t{512} << 20;
constexpr std::size_t kMostTotalBytes = std::size_t{1} << 31;

std::string read_bytes(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) throw Error(Code::File, {}, "cannot read '{}': {}", path, std::strerror(errno));
  std::string bytes;
  std::array<char, 1 << 16> buffer;
  ssize_t count = 0;
  while (bytes.size() <= kMostFileBytes && (count = ::read(file, buffer.data(), buffer.size())) > 0) {
    bytes.append(buffer.data(), static_cast<std::size_t>(count));
  }
  const int cause = errno;
  close(file);
  if (count < 0) throw Error(Code::File, {}, "cannot read '{}': {}", path, std::strerror(cause));
  if (count > 0)
    throw Error(Code::Limit, {}, "'{}' is over the limit of {} MiB for a file", path, kMostFileBytes >> 20);
  return bytes;
}

std::optional<std::string> to_utf8(std::string& bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text(3 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left != 0) return std::nullopt;
  text.resize(text.size() - out_left);
  return text;
}

/// The specification asks for UTF-8 (13.4). Editors also save UTF-16, and Latin-1 with or without Windows' additions.
std::string decode(std::string bytes, const std::string& path) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    if (auto text = to_utf8(bytes, "UTF-16")) return std::move(*text);
  } else {
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    if (std::all_of(bytes.begin(), bytes.end(), [](unsigned char byte) { return byte < 0x80; })) return bytes;
    for (const char* encoding : {"UTF-8", "WINDOWS-1252", "ISO-8859-1"}) {
      if (auto text = to_utf8(bytes, encoding)) return std::move(*text);
    }
  }
  throw Error(Code::File, {}, "cannot read '{}' as text; save it as UTF-8", path);
}

void normalise_line_ends(std::string& text) {
  std::size_t out = text.find('\r');
  if (out == std::string::npos) return;
  for (std::size_t in = out; in < text.size(); ++in) {
    const bool carriage_return = text[in] == '\r';
    if (carriage_return && text[in + 1] == '\n') continue;
    text[out++] = carriage_return ? '\n' : text[in];
  }
  text.resize(out);
}

}  // namespace

const SourceFile& Sources::read(const std::string& path) { return add(path, decode(read_bytes(path), path)); }

const SourceFile& Sources::add(std::string name, std::string text) {
  normalise_line_ends(text);
  // One more for each file, so that its end is a place too.
  const std::size_t start = files_.empty() ? 1 : files_.back().start.offset + files_.back().text.size() + 1;
  if (start + text.size() > kMostTotalBytes) {
    throw Error(Code::Limit, {}, "with '{}' the sources are over the limit of {} GiB", name, kMostTotalBytes >> 30);
  }
  files_.push_back({std::move(name), std::move(text), Place{static_cast<std::uint32_t>(start)}, {}});
  return files_.back();
}

const SourceFile* Sources::file_of(Place place) const {
  const auto after = std::partition_point(files_.begin(), files_.end(),
                                          [&](const SourceFile& file) { return file.start.offset <= place.offset; });
  return after == files_.begin() ? nullptr : &*std::prev(after);
}

Location Sources::locate(Place place) const {
  const SourceFile* file = file_of(place);
  if (file == nullptr) return {};
  const std::string_view text = file->text;
  std::vector<std::uint32_t>& starts = file->line_starts;
  if (starts.empty()) {
    starts.push_back(0);
    for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1)) {
      starts.push_back(static_cast<std::uint32_t>(end + 1));
    }
  }
  const std::size_t offset = std::min<std::size_t>(place.offset - file->start.offset, text.size());
  const auto next = std::upper_bound(starts.begin(), starts.end(), offset);
  const std::size_t begin = *std::prev(next);
  const std::size_t end = next == starts.end() ? text.size() : *next - 1;
  const auto characters =
      std::count_if(text.begin() + begin, text.begin() + offset, [](char byte) { return (byte & 0xC0) != 0x80; });
  return {file->path, static_cast<std::uint32_t>(next - starts.begin()), static_cast<std::uint32_t>(characters + 1),
          std::string(text.substr(begin, end - begin))};
}

}  // namespace sheave
