#include "scenepress/scene/view.hpp"

#include "scenepress/scene/parallel.hpp"

namespace scenepress {

sp::types::StreamView view_of(const TypeRegistry& types, const Stream& stream, Sparsity sparsity) {
    const Buffer& buffer = stream.buffer;
    const bool is_left_sparse =
        sparsity == Sparsity::kept && buffer.sparse() && stream.is_plain() && stream.is_target();
    sp::types::StreamView view{stream.name,
                               stream.type,
                               stream.params,
                               stream.count,
                               stream.domain,
                               static_cast<bool>(buffer),
                               {is_left_sparse ? nullptr : buffer.data(), buffer.size()}};
    view.find_type(types);
    return view;
}

sp::types::Geometry view_of(const Primitive& primitive, Sparsity sparsity) {
    sp::Vector<sp::types::StreamView> views;
    views.reserve(primitive.streams().size() + primitive.side_streams().size());
    for (const auto* streams : {&primitive.streams(), &primitive.side_streams()}) {
        for (const Stream& stream : *streams) {
            views.push_back(view_of(primitive.types(), stream, sparsity));
        }
    }
    for (const sp::types::StreamView& view : views) { // a base is read, even if it is sparse
        const Stream* base =
            view.attribute && view.attribute->base ? primitive.find(view.attribute->base) : nullptr;
        if (base && base->buffer.sparse()) {
            views[base - primitive.streams().data()].bytes.data = base->buffer.data();
        }
    }
    return {primitive.mode(), std::move(views),
            [](size_t count, size_t grain, sp::FunctionRef<void(size_t, size_t)> body) {
                parallel_for(count, grain, body);
            }};
}

} // namespace scenepress
