// What `import` and `weld` cost on top of Assimp's own ReadFile, on a generated scan in each format.
// Usage: import-bench [QUADS_ALONG_A_SIDE]
#include "support/files.hpp"
#include "support/gltf_file.hpp"
#include "support/run.hpp"

#include <assimp/Importer.hpp>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <sstream>

namespace {

using namespace scenepress;
using namespace scenepress::test;

template <class T>
void put(std::ostream& out, const T* values, size_t count, bool binary) {
    if (binary) {
        out.write(reinterpret_cast<const char*>(values), static_cast<std::streamsize>(count * sizeof(T)));
    }
    for (size_t i = 0; !binary && i < count; ++i) {
        out << values[i] << (i + 1 < count ? ' ' : '\n');
    }
}

std::string obj_of(Mesh& mesh, bool with_attributes) {
    std::ostringstream out;
    for (size_t i = 0; i < mesh.vertex_count(); ++i) {
        put(out << "v ", &mesh["POSITION"][3 * i], 3, false);
        if (with_attributes) {
            put(out << "vt ", &mesh["TEXCOORD_0"][2 * i], 2, false);
            put(out << "vn ", &mesh["NORMAL"][3 * i], 3, false);
        }
    }
    for (size_t i = 0; i < mesh.indices.size(); ++i) {
        const uint32_t index = mesh.indices[i] + 1;
        out << (i % 3 ? " " : "\nf ") << index;
        if (with_attributes) {
            out << '/' << index << '/' << index;
        }
    }
    return out.str();
}

std::string ply_of(Mesh& mesh, bool binary) {
    std::ostringstream out;
    out << "ply\nformat " << (binary ? "binary_little_endian" : "ascii") << " 1.0\nelement vertex "
        << mesh.vertex_count() << "\nproperty float x\nproperty float y\nproperty float z\nelement face "
        << mesh.indices.size() / 3 << "\nproperty list uchar int vertex_indices\nend_header\n";
    for (size_t i = 0; i < mesh.vertex_count(); ++i) {
        put(out, &mesh["POSITION"][3 * i], 3, binary);
    }
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        put(out << (binary ? "\3" : "3 "), &mesh.indices[i], 3, binary);
    }
    return out.str();
}

std::string stl_of(Mesh& mesh, bool binary) {
    std::ostringstream out;
    const auto count = static_cast<uint32_t>(mesh.indices.size() / 3);
    const auto text = [&](const char* words) -> std::ostream& { return binary ? out : out << words; };
    put(out << (binary ? std::string(80, ' ') : "solid scan\n"), &count, binary, true);
    for (size_t first = 0; first < mesh.indices.size(); first += 3) {
        put(text("facet normal "), &mesh["NORMAL"][size_t{3} * mesh.indices[first]], 3, binary);
        text("outer loop\n");
        for (size_t i = first; i < first + 3; ++i) {
            put(text("vertex "), &mesh["POSITION"][size_t{3} * mesh.indices[i]], 3, binary);
        }
        out << (binary ? std::string(2, '\0') : "endloop\nendfacet\n");
    }
    text("endsolid scan\n");
    return out.str();
}

/// Neither side's time includes loading libraries.
void time_once(std::string_view reader, const char* path) {
    Assimp::Importer importer;
    const Plan plan = check_pipeline(parse_pipeline("nodes: [{use: import}, {use: weld}]", "bench.yaml", {}),
                                     built_registry());
    built_registry().find_reader("obj");
    const auto start = std::chrono::steady_clock::now();
    if (reader == "ours") {
        run_plan(plan, {.input = path});
    } else if (!importer.ReadFile(path, 0)) {
        throw Error(importer.GetErrorString());
    }
    std::printf("%f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

/// The best of three, each in a fresh process.
double best_time(const char* program, const char* reader, const std::filesystem::path& file) {
    double best = INFINITY;
    for (int run = 0; run < 3; ++run) {
        const Outcome outcome = run_program({program, reader, file.string()});
        if (outcome.status != 0) {
            throw Error(outcome.err);
        }
        best = std::min(best, std::stod(outcome.out));
    }
    return best;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc == 3) {
        time_once(argv[1], argv[2]);
        return 0;
    }
    Mesh mesh = patch(argc > 1 ? std::stoi(argv[1]) : 400);
    std::printf("%zu triangles\n%-16s %9s %17s\n", mesh.indices.size() / 3, "", "ReadFile",
                "import and weld");
    const TempDir dir;
    const auto compare = [&](const char* name, const std::string& content) {
        const auto file = dir.write(name, content);
        const double assimp = best_time(argv[0], "assimp", file);
        const double ours = best_time(argv[0], "ours", file);
        std::printf("%-16s %6.0f ms %6.0f ms  %+5.0f%%\n", name, 1e3 * assimp, 1e3 * ours,
                    100 * (ours / assimp - 1));
    };
    compare("positions.obj", obj_of(mesh, false));
    compare("attributes.obj", obj_of(mesh, true));
    compare("text.ply", ply_of(mesh, false));
    compare("binary.ply", ply_of(mesh, true));
    compare("text.stl", stl_of(mesh, false));
    compare("binary.stl", stl_of(mesh, true));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
