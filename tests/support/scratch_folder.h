#pragma once

#include "base/scratch_folder.h"
