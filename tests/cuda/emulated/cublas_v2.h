#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

enum cublasStatus_t { CUBLAS_STATUS_SUCCESS };
enum { CUBLAS_OP_N, CUBLAS_OP_T, CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT };
using cublasHandle_t = cudaStream_t*;

inline const char* cublasGetStatusString(cublasStatus_t) { return ""; }
inline cublasStatus_t cublasCreate(cublasHandle_t* at) {
  *at = new cudaStream_t;
  return CUBLAS_STATUS_SUCCESS;
}
inline void cublasDestroy(cublasHandle_t handle) { delete handle; }
inline cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  *handle = stream;
  return CUBLAS_STATUS_SUCCESS;
}
inline cublasStatus_t cublasSetWorkspace(cublasHandle_t, void*, std::size_t) { return CUBLAS_STATUS_SUCCESS; }

/// C = α op(A) op(B) + β C, by columns, as cuBLAS's manual defines it.
inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, int a_op, int b_op, int m, int n, int k,
                                   const float* alpha, const __half* a, int, int lda, const __half* b, int,
                                   int ldb, const float* beta, float* c, int, int ldc, int, int) {
  enqueue_on(*handle, [=, alpha = *alpha, beta = *beta] {
    const auto at = [](const __half* matrix, int op, int stride, int row, int column) {
      return float(op == CUBLAS_OP_N ? matrix[column * stride + row] : matrix[row * stride + column]);
    };
    for (int column = 0; column < n; ++column) {
      for (int row = 0; row < m; ++row) {
        float sum = 0;
        for (int i = 0; i < k; ++i) sum += at(a, a_op, lda, row, i) * at(b, b_op, ldb, i, column);
        c[column * ldc + row] = alpha * sum + beta * c[column * ldc + row];
      }
    }
  });
  return CUBLAS_STATUS_SUCCESS;
}
