#pragma once

#include "model/corpus/corpus.h"
#include "model/weights/tensor_file.h"

namespace tarrean {

/// A light swing puts notes on pulses that neither thirty-second notes nor triplets reach. A trained network
/// has hardly met those, and a short run cannot teach them from nothing. So each that the music uses starts
/// with the weights of the sixteenth note before it.
void prepare_swung_positions(const Corpus& corpus, Tensors& weights);

}  // namespace tarrean
