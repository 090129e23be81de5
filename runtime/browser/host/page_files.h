#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "model/compose/style.h"

/// A page has no folders. It hands its files in as bytes, and a path is known by its last part alone.
namespace tarrean::page_files {

/// One of model/styles/.
void add_shipped(std::string_view name, std::string_view bytes);

/// One of the user's. A model is read at once. Throws UserError, and then keeps what it had.
void add(const std::string& name, std::string_view bytes);

bool has_model(const std::filesystem::path& path);

/// Every style of the user's models: "mine.safetensors" for a model's first, and "mine.safetensors#waltz".
const std::map<std::string, std::shared_ptr<const Style>>& styles();

/// These throw UserError if the page has no such file.
std::shared_ptr<const Style> style(const std::filesystem::path& path);
const std::string& text(const std::filesystem::path& path);

}  // namespace tarrean::page_files
