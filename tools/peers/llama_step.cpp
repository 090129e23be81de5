// Prints the median thread time, in milliseconds, of one step of llama.cpp with a full memory and no
// sampling.
//   llama_step SCRATCH.gguf LAYERS WIDTH HEADS WINDOW WEIGHT_TYPE KEY_TYPE VALUE_TYPE flash|plain
// It has no gates, so its feed-forward layers are widened until it has nearly as many weights as our network.

#include <gguf.h>
#include <llama.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr int vocabulary = 400;

struct Sizes {
  int layers, width, heads, window;

  /// Our layer has 24 width² weights, and this one 4 width² and three such matrices. K-quants need whole
  /// 256s.
  int feed_width() const { return 20 * width / 3 / 256 * 256; }
};

ggml_type type_named(const std::string& name) {
  for (int type = 0; type < GGML_TYPE_COUNT; ++type) {
    if (const char* known = ggml_type_name(ggml_type(type)); known && name == known) return ggml_type(type);
  }
  throw std::invalid_argument("unknown type " + name);
}

/// Quantising is slow, so a few random rows are repeated.
void fill_with_noise(ggml_tensor* tensor) {
  static std::mt19937 random;
  const std::int64_t inputs = tensor->ne[0], rows = std::min<std::int64_t>(tensor->ne[1], 16);
  std::normal_distribution<float> normal(0, 1 / std::sqrt(float(inputs)));
  std::vector<float> values(inputs * rows);
  std::ranges::generate(values, [&] { return normal(random); });
  auto* bytes = static_cast<char*>(tensor->data);
  const std::size_t size = ggml_quantize_chunk(tensor->type, values.data(), bytes, 0, rows, inputs, nullptr);
  for (std::size_t first = size; first < ggml_nbytes(tensor); first += size)
    std::memcpy(bytes + first, bytes, size);
}

void write_model(const std::string& path, const Sizes& sizes, ggml_type type) {
  gguf_context* file = gguf_init_empty();
  gguf_set_val_str(file, "general.architecture", "llama");
  gguf_set_val_str(file, "tokenizer.ggml.model", "no_vocab");
  gguf_set_val_u32(file, "llama.vocab_size", vocabulary);
  gguf_set_val_u32(file, "llama.context_length", sizes.window);
  gguf_set_val_u32(file, "llama.block_count", sizes.layers);
  gguf_set_val_u32(file, "llama.embedding_length", sizes.width);
  gguf_set_val_u32(file, "llama.feed_forward_length", sizes.feed_width());
  gguf_set_val_u32(file, "llama.attention.head_count", sizes.heads);
  gguf_set_val_f32(file, "llama.attention.layer_norm_rms_epsilon", 1e-6F);

  ggml_context* tensors = ggml_init({.mem_size = 64UL * (sizes.layers + 1) * sizes.width * sizes.width});
  const auto add = [&](const std::string& name, int inputs, int outputs) {
    ggml_tensor* tensor = ggml_new_tensor_2d(tensors, outputs == 1 ? GGML_TYPE_F32 : type, inputs, outputs);
    fill_with_noise(tensor);
    gguf_add_tensor(file, ggml_set_name(tensor, (name + ".weight").c_str()));
  };
  add("token_embd", sizes.width, vocabulary);
  for (int layer = 0; layer < sizes.layers; ++layer) {
    const std::string prefix = "blk." + std::to_string(layer) + ".";
    for (const char* name : {"attn_norm", "ffn_norm"}) add(prefix + name, sizes.width, 1);
    for (const char* name : {"attn_q", "attn_k", "attn_v", "attn_output"})
      add(prefix + name, sizes.width, sizes.width);
    for (const char* name : {"ffn_gate", "ffn_up"}) add(prefix + name, sizes.width, sizes.feed_width());
    add(prefix + "ffn_down", sizes.feed_width(), sizes.width);
  }
  add("output_norm", sizes.width, 1);
  add("output", sizes.width, vocabulary);
  if (!gguf_write_to_file(file, path.c_str(), false)) throw std::runtime_error("cannot write " + path);
  ggml_free(tensors);
  gguf_free(file);
}

double thread_milliseconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return 1e3 * double(time.tv_sec) + 1e-6 * double(time.tv_nsec);
}

/// Takes the last word of a full memory back and in again, which spares it shifting the cache.
double median_milliseconds(llama_context* context, int window) {
  std::vector<llama_token> words(window);
  for (int i = 0; i < window; ++i) words[i] = i % vocabulary;
  const auto decode = [&](int count) {
    if (llama_decode(context, llama_batch_get_one(words.data(), count)) != 0 || !llama_get_logits(context))
      throw std::runtime_error("a step failed");
  };
  decode(window);
  std::vector<double> times(100);
  for (double& time : times) {
    llama_memory_seq_rm(llama_get_memory(context), 0, window - 1, -1);
    const double start = thread_milliseconds();
    decode(1);
    time = thread_milliseconds() - start;
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace

int main(int count, char** words) {
  const std::vector<std::string> given(words, words + count);
  const Sizes sizes{std::stoi(given.at(2)), std::stoi(given.at(3)), std::stoi(given.at(4)),
                    std::stoi(given.at(5))};
  llama_log_set(
      [](ggml_log_level level, const char* text, void*) {
        if (level == GGML_LOG_LEVEL_ERROR) std::fputs(text, stderr);
      },
      nullptr);
  llama_backend_init();
  write_model(given[1], sizes, type_named(given.at(6)));
  llama_model* model = llama_model_load_from_file(given[1].c_str(), llama_model_default_params());
  llama_context_params options = llama_context_default_params();
  options.n_ctx = sizes.window;
  options.n_threads = options.n_threads_batch = 1;
  options.type_k = type_named(given.at(7));
  options.type_v = type_named(given.at(8));
  options.flash_attn_type =
      given.at(9) == "flash" ? LLAMA_FLASH_ATTN_TYPE_ENABLED : LLAMA_FLASH_ATTN_TYPE_DISABLED;
  llama_context* context = model ? llama_init_from_model(model, options) : nullptr;
  if (!context) return 1;
  std::printf("%g\n", median_milliseconds(context, sizes.window));
}
