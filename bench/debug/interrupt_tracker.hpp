#pragma once

#include "bench/debug/observer.hpp"

namespace wick::bench::debug {

/// Distinguishes the steps of interrupt handlers from those of the interrupted code. It must be given every step.
class InterruptTracker {
public:
    bool is_in_handler(const StepBatch& batch, std::size_t index) {
        const Step& step = batch.steps[index];
        if (step.kind == StepKind::interrupt && !interrupted_sp_) interrupted_sp_ = batch.get_sp_before(index);
        const bool in_handler = interrupted_sp_.has_value();
        if (step.kind == StepKind::subroutine_return && interrupted_sp_ == step.sp) interrupted_sp_.reset();
        return in_handler;
    }

private:
    std::optional<u32> interrupted_sp_;
};

}  // namespace wick::bench::debug
