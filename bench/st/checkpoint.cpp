// Copies the ST's state: clones and checkpoints.
#include <stdexcept>
#include <typeinfo>

#include "bench/st/machine.hpp"

namespace wick::bench::st {

struct StMachine::SavedState final : CheckpointState {
    explicit SavedState(StMachine& machine)
        : memory(machine.board_.memory.take_snapshot()),
          board(machine.board_.save_state()),
          firmware(machine.firmware_snapshot_),
          run_state(machine.run_state_),
          crash(machine.crash_) {}

    Memory::Snapshot memory;
    Motherboard::State board;
    std::shared_ptr<const Firmware> firmware;
    RunState run_state;
    std::shared_ptr<const Crash> crash;
};

std::unique_ptr<Machine> StMachine::clone() const {
    auto copy = std::make_unique<StMachine>(options_, firmware_->clone());
    copy->board_.memory.copy_from(board_.memory);
    copy->board_.restore_state(board_.save_state());
    copy->firmware_snapshot_ = firmware_snapshot_;
    copy->run_state_ = run_state_;
    copy->crash_ = crash_;
    return copy;
}

Checkpoint StMachine::save_checkpoint() {
    if (!firmware_snapshot_) firmware_snapshot_ = firmware_->clone();
    return std::make_shared<SavedState>(*this);
}

void StMachine::restore_checkpoint(const Checkpoint& checkpoint) {
    const CheckpointState* const state = checkpoint.get();
    if (state == nullptr || typeid(*state) != typeid(SavedState)) {
        throw std::logic_error("restore_checkpoint: the checkpoint is null or was not saved by an ST");
    }
    const auto& saved = static_cast<const SavedState&>(*state);
    board_.memory.restore_snapshot(saved.memory);
    board_.restore_state(saved.board);
    run_state_ = saved.run_state;
    crash_ = saved.crash;
    if (firmware_snapshot_ != saved.firmware) {
        firmware_->copy_from(*saved.firmware);
        firmware_snapshot_ = saved.firmware;
    }
}

}  // namespace wick::bench::st
