// The rules of the hierarchy's stream.
#include "shapes.hpp"

namespace scenepress::test {
namespace {

using sp::hierarchy::no_part;
using sp::hierarchy::Part;

/// Parts 0 and 1 give 2 and 3, which give the root.
std::vector<Part> diamond() {
    const auto sphere = [](float radius) { return sp::hierarchy::Sphere{{0, 0, 0}, radius}; };
    return {{sphere(1), sphere(1), 0, 2},
            {sphere(1), sphere(1), 0, 2},
            {sphere(1), sphere(2), 1, 4, 0, 2, 1},
            {sphere(1), sphere(2), 1, 4, 0, 2, 1},
            {sphere(1), sphere(3), 2, no_part, 2, 2, 2}};
}

TEST(Hierarchy, CutsFollowTheError) {
    const std::vector<Part> parts = diamond();
    EXPECT_EQ(sp::hierarchy::find_fault(parts), "");
    EXPECT_EQ(sp::hierarchy::cut_at(parts, 0), (Cut{0, 1}));
    EXPECT_EQ(sp::hierarchy::cut_at(parts, 0.99F), (Cut{0, 1}));
    EXPECT_EQ(sp::hierarchy::cut_at(parts, 1), (Cut{2, 3}));
    EXPECT_EQ(sp::hierarchy::cut_at(parts, 2), (Cut{4}));
}

TEST(Hierarchy, EachBrokenRuleIsNamed) {
    const std::vector<std::pair<void (*)(std::vector<Part>&), const char*>> cases{
        {[](auto& p) { p[1].bounds.radius = NAN; }, "part 1: it has a number that is not finite"},
        {[](auto& p) { p[4].error = INFINITY; }, "part 4: it has a number that is not finite"},
        {[](auto& p) { p[3].bounds.center[1] = 2; }, "part 3: its reach does not hold its bounds"},
        {[](auto& p) { p[0].parent = 5; }, "part 0: it is no child of its parent"},
        {[](auto& p) { p[0].parent = 4; }, "part 0: it is no child of its parent"},
        {[](auto& p) { p[0].parent = no_part; }, "part 1: it comes after a root"},
        {[](auto& p) { p[0].error = 0.5F; }, "part 0: it has an error"},
        {[](auto& p) { p[1].parent = 3; }, "part 2: its children have different parents"},
        {[](auto& p) { p[0].parent = p[1].parent = 3; }, "part 2: it differs from the first parent"},
        {[](auto& p) { p[3].error = 1.5F; }, "part 3: it differs from the first parent"},
        {[](auto& p) { p[4].child_count = 3; }, "part 4: its children do not come before it"},
        {[](auto& p) { p[4].error = 1; }, "part 4: its error or its reach"},
        {[](auto& p) { p[4].reach.radius = 1.5F; }, "part 4: its error or its reach"},
        {[](auto& p) { p[4].level = 3; }, "part 4: its level"}};
    for (const auto& [change, fault] : cases) {
        std::vector<Part> parts = diamond();
        change(parts);
        EXPECT_HOLDS(sp::hierarchy::find_fault(parts), fault);
    }
}

TEST(Hierarchy, APrimitiveIsValidatedWithIt) {
    Primitive primitive = run_nodes(lod(64), sheet(16, 0.1F)).primitive;
    std::vector<Part> parts = Levels(primitive).parts;
    parts.back().error = 0;
    Stream stream = primitive.get(SP_HIERARCHY);
    stream.buffer = Buffer::copy_of(parts);
    primitive.set(stream);
    EXPECT_HOLDS(error_of([&] { validate(primitive); }), "hierarchy: part ");
    EXPECT_HOLDS(error_of([&] {
                     primitive.set(plain_stream(SP_HIERARCHY, {SP_FLOAT, 1, 0, 1}, parts.size(),
                                                stream.buffer, SP_PER_PART));
                 }),
                 "must have an element of scenepress.hierarchy/1");
}

} // namespace
} // namespace scenepress::test
