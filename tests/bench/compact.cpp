// The compact pipeline beside the default one.
#include "scenepress/scene/decode.hpp"
#include "scenes.hpp"
#include "support/run.hpp"

namespace scenepress::bench {

void compact(const Options& options) {
    const auto limit = limit_threads(1);
    tabulate(
        "Bytes and nanoseconds per triangle on one thread: default, then compact", options,
        [&](const Scene& scene) {
            const Scene words =
                through("{use: octahedral}, {use: diamond}, {use: half-uv}, {use: weld}", scene);
            Scene blocks;
            Scene clusters;
            const auto decode_all = [](const Scene& encoded) {
                for (const auto& primitive : encoded.primitives) {
                    decode(*primitive);
                }
            };
            // The search for seams and layers is the same work in both, and would hide the encoders.
            const std::string alone = ", with: {seams: false, decals: false, detail: false}}";
            const std::vector<double> seconds = fastest(
                options.repeats, {[&] { through("{use: dgf" + alone + ", {use: attribute-pack}", words); },
                                  [&] { through("{use: compact" + alone, words); },
                                  [&] { blocks = through("{use: default.yaml}", scene); },
                                  [&] { clusters = through("{use: compact.yaml}", scene); },
                                  [&] { decode_all(blocks); }, [&] { decode_all(clusters); }});
            const double per_triangle = 1e9 / static_cast<double>(triangle_count(scene));
            Table::Row row{{"bytes", bytes_per_triangle(blocks)}, {"bytes", bytes_per_triangle(clusters)}};
            constexpr const char* names[] = {"encoders", "pipeline", "decoding"};
            for (size_t i = 0; i < seconds.size(); ++i) {
                row.emplace_back(names[i / 2], seconds[i] * per_triangle);
            }
            return row;
        });
}

} // namespace scenepress::bench
