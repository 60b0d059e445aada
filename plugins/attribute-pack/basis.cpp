#include "fit.hpp"

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace sp::packed {

void solve_basis(Basis& basis) {
    const Groups& groups = basis.groups;
    glm::vec3 centered[max_vertices];
    glm::vec3 squares(0);
    glm::vec3 products(0); // xy, yz and zx
    glm::vec3 reach(0);
    for (uint32_t g = 0; g < groups.count; ++g) {
        glm::vec3 sum(0);
        for (uint32_t v = groups.starts[g]; v < groups.starts[g + 1]; ++v) {
            centered[v] = {basis.grid[0][v], basis.grid[1][v], basis.grid[2][v]};
            sum += centered[v];
        }
        const glm::vec3 mean = sum / static_cast<float>(groups.starts[g + 1] - groups.starts[g]);
        for (uint32_t v = groups.starts[g]; v < groups.starts[g + 1]; ++v) {
            const glm::vec3 p = centered[v] -= mean;
            squares += p * p;
            products += p * glm::vec3(p.y, p.z, p.x);
            reach = glm::max(reach, glm::abs(p));
        }
    }
    basis.reach = 2 * std::max({reach.x, reach.y, reach.z});

    // Damping keeps the slope across a flat block small, where rounding noise would make it steep and costly.
    squares += (squares.x + squares.y + squares.z) * 2e-5F + 1;
    const glm::mat3 inverse(glm::inverse(glm::dmat3(squares.x, products.x, products.z, products.x, squares.y,
                                                    products.y, products.z, products.y, squares.z)));
    for (uint32_t v = 0; v < groups.starts[groups.count]; ++v) {
        const glm::vec3 weights = inverse * centered[v];
        std::copy_n(&weights.x, 3, basis.weights[v]);
    }
}

} // namespace sp::packed
