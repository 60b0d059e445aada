#include "progress.hpp"

#include "scenepress/graph/stopwatch.hpp"

#include <indicators/progress_bar.hpp>

#include <memory>

namespace scenepress::cli {
namespace {

class Progress {
public:
    ~Progress() {
        if (percent_ > 0) {
            std::cerr << '\r' << std::string(line_width, ' ') << '\r';
        }
    }

    void show(double share) {
        constexpr double quiet_seconds = 0.25;
        const std::scoped_lock lock(mutex_);
        // At 100 the bar would end its line, and could not be wiped.
        const size_t percent = std::min<size_t>(static_cast<size_t>(share * 100), 99);
        if (percent > percent_ && watch_.seconds() > quiet_seconds) {
            percent_ = percent;
            bar_.set_progress(percent);
        }
    }

private:
    static constexpr size_t bar_width = 40;
    static constexpr size_t line_width = bar_width + 8;

    indicators::ProgressBar bar_{indicators::option::BarWidth{bar_width},
                                 indicators::option::ShowPercentage{true},
                                 indicators::option::Stream{std::cerr}};
    Stopwatch watch_;
    std::mutex mutex_;
    size_t percent_ = 0;
};

} // namespace

std::function<void(double)> progress_bar() {
    if (!termcolor::_internal::is_atty(std::cerr)) {
        return {};
    }
    return [progress = std::make_shared<Progress>()](double share) { progress->show(share); };
}

} // namespace scenepress::cli
