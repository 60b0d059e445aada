#include <scenepress/abi.h>

#ifdef FUTURE_ABI
SP_PLUGIN_ENTRY = {SP_ABI_VERSION + 98, sizeof(sp_plugin), NULL};
#else
SP_EXPORT const int something_else = 0;
#endif
