/* A small JSON reader. Your engine has its own. */
#ifndef EXAMPLE_JSON_H
#define EXAMPLE_JSON_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Json {
    const char* key;    /* of an object's member */
    const char* text;   /* of a string, with its escapes as they are; otherwise NULL */
    double number;      /* 1 for true */
    struct Json* items; /* of an array or object */
    size_t count;
} Json;

/* `text` ends with a zero. It is changed, and the result points into it. Returns 0 if it is not JSON. Call
 * json_free in either case. */
int json_parse(char* text, Json* root);
void json_free(Json* value);

/* All of these take NULL, for a value that is absent. The first two then give NULL. */
const Json* json_get(const Json* object, const char* key);
const Json* json_at(const Json* array, size_t index);
size_t json_count(const Json* array);
const char* json_text(const Json* object, const char* key);
double json_number(const Json* object, const char* key, double fallback);
/* For counts and indices. Gives `fallback` if there is no such member, and 2^53 for one that is out of range.
 */
size_t json_size(const Json* object, const char* key, size_t fallback);
size_t json_to_size(const Json* number);

#ifdef __cplusplus
}
#endif

#endif
