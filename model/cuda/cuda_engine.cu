#include <algorithm>
#include <bit>
#include <map>
#include <variant>

#include "model/cuda/handles.cuh"
#include "model/cuda/kernels.cuh"
#include "model/cuda/plugin.h"

namespace tarrean::cuda {
namespace {

struct DeviceProduct {
  DeviceArray<__half> weights;
  DeviceArray<float> bias;
  Matrix matrix;
};

struct DeviceAttention {
  int layer;
  DeviceArray<__half> distance_keys;
  DeviceArray<float> distance_bias;
};

struct CudaRing final : KeyRing {
  DeviceArray<__half> memory;
};

class CudaEngine final : public Engine {
 public:
  explicit CudaEngine(const NetworkSizes& sizes) : sizes(sizes) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, 0));
    name_ = properties.name;
    blas = make<Blas>([](cublasHandle_t* at) { return cublasCreate(at); });
  }

  void begin(const Tensor& features) override { table = upload<float>(features.values); }

  void add(const Product& product) override {
    DeviceProduct stored{upload<__half>(product.matrix.values), upload<float>(product.bias), {}};
    stored.matrix = {stored.weights.get(),         stored.bias.get(), int(product.matrix.shape[0]),
                     int(product.matrix.shape[1]), product.input,     product.output,
                     product.normalised,           product.finish,    product.layer};
    operations.emplace_back(std::move(stored));
  }

  void add(const RingAttention& attention) override {
    operations.emplace_back(DeviceAttention{attention.layer, upload<__half>(attention.distance_keys),
                                            upload<float>(attention.distance_bias)});
  }

  std::unique_ptr<KeyRing> new_ring() const override {
    auto ring = std::make_unique<CudaRing>();
    ring->memory = zeros<__half>(2UL * sizes.layers * (sizes.window + spare_slots) * sizes.width);
    return ring;
  }

  std::unique_ptr<Workspace> new_workspace(int most_rows) const override;
  bool gains_from_batching() const override { return true; }
  std::string description() const override { return name_ + ", 16-bit weights"; }

  const NetworkSizes sizes;
  Blas blas;  // one for all workspaces, under `recording_mutex`; making one needs more stack than a fiber has
  DeviceArray<float> table;
  std::vector<std::variant<DeviceProduct, DeviceAttention>> operations;

 private:
  std::string name_;
};

class CudaWorkspace final : public Workspace {
 public:
  CudaWorkspace(const CudaEngine& engine, unsigned most_rows)
      : engine_(engine),
        sizes_(engine.sizes),
        most_rows_(most_rows),
        stream_(make<Stream>(
            [](cudaStream_t* at) { return cudaStreamCreateWithFlags(at, cudaStreamNonBlocking); })),
        host_rows_(pinned<Row>(most_rows)),
        results_(pinned<float>(most_rows * sizes_.reader_width())),
        rows_(zeros<Row>(most_rows)),
        floats_(zeros<float>(most_rows * stride())) {
    // Priming takes no more rows than this, and may run on a fiber, so it does without cuBLAS.
    if (most_rows <= spare_slots) return;
    inputs_ = zeros<__half>(most_rows * sizes_.feed_width());
    blas_room_ = zeros<char>(blas_bytes);
  }

  void step(std::span<const StepRow> rows) override {
    for (std::size_t first = 0; first < rows.size(); first += most_rows_)
      step_rows(rows.subspan(first, std::min<std::size_t>(most_rows_, rows.size() - first)));
  }

 private:
  /// Up to here, reading the weights again for each row costs less than cuBLAS's two extra launches.
  static constexpr unsigned most_fused_rows = 4;
  /// What cuBLAS asks for on Hopper; a graph cannot allocate it.
  static constexpr std::size_t blas_bytes = 32 << 20;

  int stride() const { return word_row::length * sizes_.width; }

  void step_rows(std::span<const StepRow> rows) {
    count_ = std::bit_ceil(unsigned(rows.size()));  // so that a few graphs serve every size of batch
    std::fill_n(host_rows_.get(), count_, Row{});
    for (std::size_t i = 0; i < rows.size(); ++i) {
      Row& row = host_rows_.get()[i];
      row.ring = static_cast<CudaRing*>(rows[i].ring)->memory.get();
      row.slot = rows[i].slot;
      std::copy(rows[i].features->begin(), rows[i].features->end(), row.features);
    }
    RunnableGraph& graph = graphs_[count_];
    // The first step of a size is not recorded, since cuBLAS sets itself up in it.
    if (graph) {
      check(cudaGraphLaunch(graph.get(), stream_.get()));
    } else {
      enqueue_step();
    }
    check(cudaStreamSynchronize(stream_.get()));
    if (!graph) graph = record_step();
    const std::size_t width = sizes_.reader_width();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (rows[i].result) std::copy_n(results_.get() + i * width, width, rows[i].result);
    }
  }

  RunnableGraph record_step() {
    const std::scoped_lock lock(recording_mutex);
    check(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeRelaxed));
    enqueue_step();
    const Graph graph = make<Graph>([&](cudaGraph_t* at) { return cudaStreamEndCapture(stream_.get(), at); });
    return make<RunnableGraph>(
        [&](cudaGraphExec_t* at) { return cudaGraphInstantiateWithFlags(at, graph.get(), 0); });
  }

  void enqueue_step() {
    const std::scoped_lock lock(recording_mutex);
    if (blas_room_) {
      check(cublasSetStream(engine_.blas.get(), stream_.get()));
      check(cublasSetWorkspace(engine_.blas.get(), blas_room_.get(), blas_bytes));
    }
    check(cudaMemcpyAsync(rows_.get(), host_rows_.get(), count_ * sizeof(Row), cudaMemcpyHostToDevice,
                          stream_.get()));
    launch(embed, sizes_.width, block_threads, engine_.table.get());
    for (const auto& operation : engine_.operations)
      std::visit([this](const auto& known) { enqueue(known); }, operation);
    const std::size_t bytes = sizes_.reader_width() * sizeof(float);
    check(cudaMemcpy2DAsync(results_.get(), bytes, floats_.get() + word_row::wide * sizes_.width,
                            stride() * sizeof(float), bytes, count_, cudaMemcpyDeviceToHost, stream_.get()));
  }

  void enqueue(const DeviceProduct& product) {
    const Matrix& matrix = product.matrix;
    if (count_ <= most_fused_rows || !blas_room_)
      return launch(fused_product, matrix.outputs * warp, block_threads, matrix);
    launch(prepare_inputs, block_threads, block_threads, matrix, inputs_.get());
    // cuBLAS reads by columns, so it sees the weights transposed, and each row as a column.
    const float one = 1, zero = 0;
    check(cublasGemmEx(engine_.blas.get(), CUBLAS_OP_T, CUBLAS_OP_N, matrix.outputs, int(count_),
                       matrix.inputs, &one, matrix.weights, CUDA_R_16F, matrix.inputs, inputs_.get(),
                       CUDA_R_16F, matrix.inputs, &zero, floats_.get() + matrix.output * sizes_.width,
                       CUDA_R_32F, stride(), CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    launch(finish_outputs, matrix.outputs, block_threads, matrix);
  }

  void enqueue(const DeviceAttention& attention) {
    launch(attend, sizes_.heads * attention_threads, attention_threads, attention.layer,
           attention.distance_keys.get(), attention.distance_bias.get());
  }

  /// With at least `threads` threads for each row.
  template <class... Parameters, class... Arguments>
  void launch(void (*kernel)(Rows, Parameters...), unsigned threads, unsigned block, Arguments... arguments) {
    cudaLaunchConfig_t config{};
    config.gridDim = dim3((threads + block - 1) / block, count_);
    config.blockDim = dim3(block);
    config.stream = stream_.get();
    const Rows rows{rows_.get(), floats_.get(), sizes_.width, sizes_.heads, sizes_.window};
    check(cudaLaunchKernelEx(&config, kernel, rows, arguments...));
  }

  const CudaEngine& engine_;
  NetworkSizes sizes_;
  unsigned most_rows_;
  unsigned count_ = 0;  // rows of the step in hand, padding included
  Stream stream_;
  PinnedArray<Row> host_rows_;
  PinnedArray<float> results_;
  DeviceArray<Row> rows_;
  DeviceArray<float> floats_;
  DeviceArray<__half> inputs_;
  DeviceArray<char> blas_room_;
  std::map<unsigned, RunnableGraph> graphs_;  // by `count_`
};

std::unique_ptr<Workspace> CudaEngine::new_workspace(int most_rows) const {
  return std::make_unique<CudaWorkspace>(*this, std::bit_ceil(unsigned(most_rows)));
}

}  // namespace
}  // namespace tarrean::cuda

tarrean::Engine* tarrean_new_cuda_engine(const tarrean::NetworkSizes& sizes) {
  return new tarrean::cuda::CudaEngine(sizes);
}
