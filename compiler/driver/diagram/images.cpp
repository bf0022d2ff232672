#include "compiler/driver/diagram/images.h"

#include <llvm/Support/Base64.h>

#include "base/address.h"
#include "base/files.h"
#include "compiler/typing/resources.h"

namespace sheave::diagram {
namespace {

constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// How files of each format begin, in Base64. SVG begins with `<svg`, `<?xml` or `<!`.
constexpr std::pair<std::string_view, std::string_view> kFormats[] = {
    {"iVBORw", "png"},    {"/9j/", "jpeg"},      {"R0lGOD", "gif"}, {"Qk", "bmp"},
    {"PHN2Z", "svg+xml"}, {"PD94bW", "svg+xml"}, {"PC", "svg+xml"}};

}  // namespace

std::string embed_file(const typing::Context& cx, std::string_view address) {
  const std::optional<std::string> library = library_of_address(address);
  if (!library) return {};
  try {
    const std::string folder = real_path(typing::resolve_resource(cx, "modelica://" + *library));
    const std::string file = real_path(typing::resolve_resource(cx, address));
    if (!file.starts_with(folder + '/') || !is_file(file)) return {};
    const std::string bytes = read_bytes(file).value_or("");
    if (bytes.starts_with('<') && bytes.find("<svg") == std::string::npos) return {};
    return embed_base64(llvm::encodeBase64(bytes));
  } catch (const Error&) {
    return {};
  }
}

std::string embed_base64(std::string text) {
  std::erase_if(text, [](char digit) { return digit != '=' && kDigits.find(digit) == std::string_view::npos; });
  for (const auto& [start, format] : kFormats) {
    if (text.starts_with(start)) return fmt::format("data:image/{};base64,{}", format, text);
  }
  return {};
}

}  // namespace sheave::diagram
