// The program as a user runs it.
#include "support/files.hpp"
#include "support/gltf_file.hpp"
#include "support/hills.hpp"
#include "support/run.hpp"

#include <boost/json/parse.hpp>
#include <gtest/gtest.h>

#include <cmath>
#include <unistd.h>

namespace scenepress::test {
namespace {

namespace fs = std::filesystem;

class Cli : public testing::Test {
protected:
    Cli() { write_hills(dir / "in.glb"); }

    Outcome run(std::vector<std::string> arguments) const {
        return run_cli(std::move(arguments), dir.path());
    }

    std::string succeed(std::vector<std::string> arguments) const {
        const Outcome outcome = run(std::move(arguments));
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(outcome.err, "");
        return outcome.out;
    }

    std::string fail(int status, std::vector<std::string> arguments) const {
        const Outcome outcome = run(std::move(arguments));
        EXPECT_EQ(outcome.status, status) << outcome.err;
        return outcome.err;
    }

    boost::json::value json(const char* name) const { return boost::json::parse(read_text(dir / name)); }

    TempDir dir;
};

TEST_F(Cli, EveryShippedPipelineRoundTripsTheSameAtAnyThreadCount) {
    for (const char* name : {"default", "small", "meshlets", "meshlet-dgf", "lod"}) {
        EXPECT_HOLDS(succeed({"run", name, "-i", "in.glb", "-o", "a.glb"}), "a.glb: 3,682 triangles");
        EXPECT_EQ(succeed({"run", name, "-i", "in.glb", "-o", "b.glb", "--threads", "1", "--quiet"}), "");
        EXPECT_TRUE(read_text(dir / "a.glb") == read_text(dir / "b.glb")) << name;
        succeed({"verify", "in.glb", "a.glb"});
        succeed({"decompress", "a.glb", "plain.glb"});
        succeed({"verify", "in.glb", "plain.glb", "--set", "verify.position_bits=12"});
        EXPECT_TRUE(boost::json::parse(succeed({"inspect", "a.glb", "--json"})).is_object());
    }
}

TEST_F(Cli, CompressesAFileOntoItself) {
    fs::copy(dir / "in.glb", dir / "é {x}.glb");
    succeed({"compress", "é {x}.glb", "é {x}.glb"});
    EXPECT_LT(fs::file_size(dir / "é {x}.glb"), fs::file_size(dir / "in.glb") / 2);
    succeed({"verify", "in.glb", "é {x}.glb"});
}

TEST_F(Cli, BoundsAddUpWhenAFileIsCompressedAgain) {
    succeed({"run", "small", "-i", "in.glb", "-o", "once.glb"});
    succeed({"compress", "once.glb", "twice.glb"});
    succeed({"verify", "in.glb", "twice.glb"});
    succeed({"verify", "once.glb", "twice.glb"});
}

TEST_F(Cli, WarningsShowInAQuietRun) {
    dir.write("p.yaml", "nodes: [{use: import}, {use: weld, only: absent}, {use: export}]");
    const Outcome outcome = run({"run", "p.yaml", "-i", "in.glb", "-o", "a.glb", "--quiet"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_HOLDS(outcome.err, "in.glb: warning: weld: ");
}

TEST_F(Cli, AReportReplacesNoBuffer) {
    succeed({"compress", "in.glb", "a.gltf"});
    const std::string buffer = read_text(dir / "a.bin");
    EXPECT_HOLDS(fail(2, {"decompress", "a.gltf", "b.glb", "--report", "a.bin"}),
                 "a.bin: the run already reads");
    EXPECT_TRUE(read_text(dir / "a.bin") == buffer);
}

TEST_F(Cli, VerifyPrintsItsFindingsAndThenFails) {
    succeed({"run", "small", "-i", "in.glb", "-o", "a.glb"});
    succeed({"decompress", "a.glb", "plain.glb"});
    const Outcome outcome = run({"verify", "in.glb", "plain.glb", "--json"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(boost::json::parse(outcome.out).is_object());
    EXPECT_HOLDS(outcome.err, "plain.glb: verify: ");
}

TEST_F(Cli, BadInputLeavesTheEarlierOutput) {
    dir.write("out.glb", "earlier");
    dir.write("cut.glb", read_text(dir / "in.glb").substr(0, 5000));
    dir.write("bad.yaml", "nodes:\n  - use: import\n - use: export\n");
    const TempDir others;
    const auto fault_in = [&](const Mesh& mesh) {
        GltfFile file;
        file.place(mesh);
        return fail(1, {"compress", file.write(others / "bad.gltf"), "out.glb"});
    };
    EXPECT_HOLDS(fault_in(triangles({0, 0, 0, 1, NAN, 0, 0, 1, 0}, {0, 1, 2})),
                 "primitive 0: the position of vertex 1 is NaN");
    EXPECT_HOLDS(fault_in(triangles({0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 1, 9041})),
                 "primitive 0: index 9041 is past its 3 vertices");
    EXPECT_HOLDS(fail(1, {"compress", "in.glb", "out.glb", "--plugin-path", FUTURE_ABI_PLUGIN}),
                 "ABI version 99");
    EXPECT_HOLDS(fail(1, {"compress", "absent.glb", "out.glb"}), "absent.glb: ");
    EXPECT_HOLDS(fail(1, {"compress", "cut.glb", "out.glb"}), "cut.glb: ");
    EXPECT_HOLDS(fail(1, {"run", "bad.yaml", "-i", "in.glb", "-o", "out.glb"}), "bad.yaml:3:2: ");
    EXPECT_HOLDS(fail(1, {"run", "smal", "-i", "in.glb", "-o", "out.glb"}), "did you mean `small`?");
    EXPECT_HOLDS(fail(1, {"compress", "in.glb", "out.glb", "--set", "dgf.bits=40"}), "not 40");
    EXPECT_HOLDS(fail(1, {"compress", "in.glb", "out.glb", "--report", "in.glb/r.json"}),
                 "cannot be written");
    EXPECT_EQ(read_text(dir / "out.glb"), "earlier");
    EXPECT_EQ(std::distance(fs::directory_iterator(dir.path()), {}), 4);
}

TEST_F(Cli, WrongUsageExitsWithTwo) {
    fail(2, {});
    fail(2, {"compress", "in.glb"});
    fail(2, {"compress", "in.glb", "a.glb", "--threads", "-1"});
    EXPECT_HOLDS(fail(2, {"compres", "in.glb", "a.glb"}), "did you mean `compress`?");
    EXPECT_HOLDS(fail(2, {"compress", "in.glb", "a.glb", "--set", "dgf.bits"}), "ID.PARAM=VALUE");
    EXPECT_HOLDS(fail(2, {"run", "default", "-i", "in.glb"}), "give one with -o");
    EXPECT_HOLDS(fail(2, {"compress", "in.glb", "in.glb", "a.glb"}), "must be a folder");
    EXPECT_HOLDS(fail(2, {"compress", "in.glb", "a.glb", "--report", "./in.glb"}), "already reads or writes");
}

TEST_F(Cli, BrokenPluginsAreNamed) {
    const std::string future = fail(1, {"nodes", "--plugin-path", FUTURE_ABI_PLUGIN});
    EXPECT_HOLDS(future,
                 FUTURE_ABI_PLUGIN ": built for plugin ABI version 99, but this scenepress has version 1");
    EXPECT_HOLDS(fail(1, {"nodes", "--plugin-path", NO_SYMBOL_PLUGIN}), NO_SYMBOL_PLUGIN ": not a plugin");

    fs::copy(build_dir() / "lib/scenepress/weld.so", dir / "copy.so");
    dir.write("libtbb.so.12", "no library");
    succeed({"nodes"}); // the working directory is not searched
    dir.write("sub/p.yaml", "plugins: [../copy.so]\nnodes: [{use: import}]");
    const Outcome by_variable = run_program(
        {"env", "SCENEPRESS_PLUGIN_PATH=:" + dir.path().string(), build_dir() / "bin/scenepress", "nodes"});
    for (const std::string& error :
         {fail(1, {"nodes", "--plugin-path", "."}), fail(1, {"check", "sub/p.yaml"}), by_variable.err}) {
        EXPECT_HOLDS(error, "copy.so: the node `weld` is already provided by ");
        EXPECT_HOLDS(error, "weld.so");
    }
}

TEST_F(Cli, ABatchGoesOnPastABadFile) {
    write_hills(dir / "scenes/a.GLB");
    write_hills(dir / "scenes/deep/b.gltf");
    write_hills(dir / "scenes/deep/b.glb");
    dir.write("scenes/broken.glb", "no scene");
    dir.write("scenes/notes.txt", "no scene");
    for (int pass = 0; pass < 2; ++pass) { // the second must not take the first one's outputs for inputs
        const Outcome outcome = run({"compress", "scenes", "scenes/out", "--report", "r.json"});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_HOLDS(outcome.out, "3 done, 1 failed");
        EXPECT_HOLDS(outcome.err, "broken.glb: ");
    }
    for (const char* name : {"a.glb", "deep/b.glb", "deep/b.gltf.glb"}) {
        succeed({"verify", "in.glb", dir / "scenes/out" / name});
    }
    EXPECT_EQ(json("r.json").at_pointer("/runs/1/ok"), false);
    EXPECT_HOLDS(fail(1, {"compress", "scenes", "x", "--set", "export.path=one.glb"}),
                 "would both write one.glb");
}

TEST_F(Cli, TheJsonReportAddsUp) {
    succeed({"compress", "in.glb", "a.glb", "--report", "r.json"});
    const boost::json::value report = json("r.json");
    const boost::json::value& output = report.at_pointer("/outputs/0");
    EXPECT_EQ(output.at("file_bytes"), fs::file_size(dir / "a.glb"));
    EXPECT_EQ(report.at_pointer("/inputs/0/attributes/POSITION"), (81 + 1600 + 289) * 12);
    int64_t bytes = 0;
    for (const boost::json::value& mesh : output.at("meshes").as_array()) {
        bytes += mesh.at("bytes").as_int64();
    }
    EXPECT_EQ(output.at("geometry_bytes"), bytes);
    EXPECT_EQ(report.at_pointer("/nodes/1/errors/0/attribute"), "NORMAL");
}

TEST_F(Cli, TheHtmlReportShowsItsChartsInABrowser) {
    SKIP_WITHOUT_PROGRAM("chromium", "--version");
    const std::string name = "<img src=x>&\"é.glb";
    succeed({"compress", "in.glb", name, "--report", "report.html"});
    // The page itself may run no script, so another page measures it in a frame.
    dir.write("probe.html", R"html(<meta charset="utf-8"><iframe src="report.html" width="1000" onload="
        const page = this.contentDocument, all = selector => [...page.querySelectorAll(selector)];
        const drawn = table => [...table.querySelectorAll('.bar')].some(b => b.offsetWidth && b.offsetHeight);
        document.body.textContent = [all('table').filter(drawn).map(table => table.caption.textContent),
            all('h2')[0].textContent, 'others ' + all('[src], [href], script').length].join('|');
        "></iframe>)html");
    std::vector<std::string> command{"chromium",
                                     "--headless",
                                     "--disable-gpu",
                                     "--no-first-run",
                                     "--disable-background-networking",
                                     "--disable-component-update",
                                     "--disable-sync",
                                     "--allow-file-access-from-files",
                                     "--user-data-dir=" + (dir / "profile").string(),
                                     "--dump-dom",
                                     "file://" + (dir / "probe.html").string()};
    if (geteuid() == 0) {
        command.emplace_back("--no-sandbox");
    }
    EXPECT_HOLDS(
        run_program(command).out,
        "Size by attribute,Size by mesh,Largest errors,Time by node|&lt;img src=x&gt;&amp;\"é.glb|others 0");
}

TEST_F(Cli, TheSchemaHoldsEachDeclaration) {
    const boost::json::value schema = boost::json::parse(succeed({"schema"}));
    const boost::json::array& rules = schema.at_pointer("/definitions/node/allOf").as_array();
    EXPECT_EQ(rules.size(), built_registry().nodes().size());
    const auto dgf = std::ranges::find_if(
        rules, [](const auto& rule) { return rule.at_pointer("/if/properties/use/const") == "dgf"; });
    ASSERT_NE(dgf, rules.end());
    EXPECT_EQ(dgf->at_pointer("/then/properties/with/properties/bits/anyOf/0/maximum"), 24);
}

TEST_F(Cli, TheNodeReferenceIsUpToDate) {
    EXPECT_EQ(succeed({"nodes", "--format", "markdown"}), read_text(source_dir() / "docs/nodes.md"))
        << "run: build/bin/scenepress nodes --format markdown > docs/nodes.md";
}

TEST_F(Cli, NewPluginKeepsWhatExists) {
    EXPECT_HOLDS(fail(1, {"new-plugin", "."}), "not an empty folder");
    EXPECT_HOLDS(fail(1, {"new-plugin", "weld"}), "already has a node `weld`");
    EXPECT_HOLDS(succeed({"new-plugin", "My \"Pass\" 2/"}), "`my-pass-2`");
}

} // namespace
} // namespace scenepress::test
