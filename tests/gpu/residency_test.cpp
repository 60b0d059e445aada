// The pool's policy, on random hierarchies.
#include "scenepress/runtime/residency.hpp"

#include <gmock/gmock.h>

#include <random>

namespace scenepress::runtime {
namespace {

using testing::ElementsAre;

/// As a streamer does with a pool that has no gaps. Returns the groups that left.
std::vector<uint32_t> fill(Residency& pool, uint64_t pool_bytes, const std::vector<float>& wants,
                           size_t most_loads = SIZE_MAX) {
    std::vector<uint32_t> evicted;
    pool.plan(wants);
    for (const uint32_t group : pool.missing().first(std::min(most_loads, pool.missing().size()))) {
        EXPECT_TRUE(pool.has_parents(group));
        while (pool.resident_bytes() + pool.bytes(group) > pool_bytes) {
            evicted.push_back(pool.evict().value());
        }
        pool.enter(group);
    }
    return evicted;
}

TEST(Residency, NoGroupIsEverResidentWithoutItsParents) {
    constexpr uint32_t count = 200;
    constexpr uint64_t pool_bytes = 4000;
    for (uint32_t seed = 0; seed < 10; ++seed) {
        std::mt19937 random(seed);
        std::vector<Residency::Group> groups(count);
        for (uint32_t i = 0; i < count; ++i) {
            groups[i].bytes = 10 + random() % 90;
            for (int k = 0; k < 3 && i + 4 < count; ++k) {
                groups[i].parents.push_back(std::min<uint32_t>(count - 1, (i + count) / 2 + random() % 3));
            }
        }
        Residency pool(groups, pool_bytes);
        size_t evictions = 0;
        for (int frame = 0; frame < 100; ++frame) {
            std::vector<float> wants(count);
            for (size_t k = random() % 40; k > 0; --k) {
                wants[random() % count] = float(1 + random() % 4);
            }
            evictions += fill(pool, pool_bytes, wants, random() % 30).size();
            for (uint32_t i = 0; i < count; ++i) {
                ASSERT_TRUE(!pool.is_resident(i) || pool.has_parents(i));
            }
        }
        EXPECT_GT(evictions, 100);
    }
}

TEST(Residency, TheLeastRecentlyWantedGoesAndOnlyWhenThereIsNoRoom) {
    Residency pool(std::vector<Residency::Group>(5, {100}), 330);
    EXPECT_THAT(fill(pool, 330, {1, 1, 1, 0, 0}), ElementsAre());
    EXPECT_THAT(fill(pool, 330, {1, 0, 1, 0, 0}), ElementsAre());
    EXPECT_THAT(fill(pool, 330, {1, 0, 0, 1, 0}), ElementsAre(1));
    EXPECT_THAT(fill(pool, 330, {0, 0, 0, 0, 1}), ElementsAre(2));
    EXPECT_FALSE(pool.is_short());
}

TEST(Residency, AFullPoolKeepsTheMostWantedAndComesToRest) {
    Residency pool(std::vector<Residency::Group>(3, {100}), 220);
    fill(pool, 220, {2, 9, 1});
    EXPECT_TRUE(pool.is_short());
    EXPECT_FALSE(pool.is_resident(2));
    EXPECT_THAT(fill(pool, 220, {2, 9, 2.2F}), ElementsAre());
    EXPECT_THAT(fill(pool, 220, {2, 9, 3}), ElementsAre(0));
    pool.plan(std::vector<float>{2, 9, 3});
    EXPECT_THAT(pool.missing(), ElementsAre());
}

TEST(Residency, APoolInPiecesKeepsLessUntilThePressureIsOver) {
    Residency pool(std::vector<Residency::Group>(3, {100}), 330);
    const std::vector<float> all{1, 2, 3};
    pool.plan(all);
    pool.make_way_for(1);
    pool.plan(all);
    EXPECT_THAT(pool.missing(), ElementsAre(2, 1));
    pool.plan(std::vector<float>{0, 0, 1});
    pool.plan(all);
    EXPECT_THAT(pool.missing(), ElementsAre(2, 1, 0));
}

} // namespace
} // namespace scenepress::runtime
