#pragma once

#include <scenepress/sdk.hpp>

/// One document with the objects of each scene in turn, and their default scenes joined.
std::string merged_document(std::span<const sp::SceneView> scenes);
