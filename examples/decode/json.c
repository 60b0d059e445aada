#include "json.h"

#include <stdlib.h>
#include <string.h>

/* The functions that parse return the place after what they read, or NULL. */
static char* parse_value(char* at, Json* value, int depth);

static char* skip_space(char* at) {
    return at + strspn(at, " \t\r\n");
}

static char* parse_string(char* at, const char** text) {
    if (*at != '"') {
        return NULL;
    }
    for (*text = ++at; *at != '"'; ++at) {
        at += *at == '\\';
        if (*at == 0) {
            return NULL;
        }
    }
    *at = 0;
    return skip_space(at + 1);
}

static char* parse_items(char* at, char end, Json* list, int depth) {
    for (size_t room = 0; *at != end;) {
        if (list->count > 0 && *at++ != ',') {
            return NULL;
        }
        if (list->count == room) {
            room = 2 * room + 4;
            Json* larger = realloc(list->items, room * sizeof(Json));
            if (!larger) {
                return NULL;
            }
            list->items = larger;
        }
        Json* item = memset(&list->items[list->count++], 0, sizeof(Json));
        if (end == '}') {
            at = parse_string(skip_space(at), &item->key);
            at = at && *at == ':' ? at + 1 : NULL;
        }
        at = at ? parse_value(at, item, depth + 1) : NULL;
        if (!at) {
            return NULL;
        }
    }
    return skip_space(at + 1);
}

static char* parse_value(char* at, Json* value, int depth) {
    at = skip_space(at);
    if (*at == '{' || *at == '[') {
        return depth < 256 ? parse_items(skip_space(at + 1), *at == '{' ? '}' : ']', value, depth) : NULL;
    }
    if (*at == '"') {
        return parse_string(at, &value->text);
    }
    char* end = at;
    if (strncmp(at, "true", 4) == 0 || strncmp(at, "null", 4) == 0 || strncmp(at, "false", 5) == 0) {
        value->number = *at == 't';
        end += *at == 'f' ? 5 : 4;
    } else {
        value->number = strtod(at, &end);
    }
    return end > at ? skip_space(end) : NULL;
}

int json_parse(char* text, Json* root) {
    const char* end = parse_value(text, memset(root, 0, sizeof(Json)), 0);
    return end && *end == 0;
}

void json_free(Json* value) {
    for (size_t i = 0; i < value->count; ++i) {
        json_free(&value->items[i]);
    }
    free(value->items);
}

const Json* json_get(const Json* object, const char* key) {
    for (size_t i = 0; i < json_count(object); ++i) {
        if (object->items[i].key && strcmp(object->items[i].key, key) == 0) {
            return &object->items[i];
        }
    }
    return NULL;
}

const Json* json_at(const Json* array, size_t index) {
    return index < json_count(array) ? &array->items[index] : NULL;
}

size_t json_count(const Json* array) {
    return array ? array->count : 0;
}

const char* json_text(const Json* object, const char* key) {
    const Json* member = json_get(object, key);
    return member ? member->text : NULL;
}

double json_number(const Json* object, const char* key, double fallback) {
    const Json* member = json_get(object, key);
    return member ? member->number : fallback;
}

size_t json_size(const Json* object, const char* key, size_t fallback) {
    const Json* member = json_get(object, key);
    return member ? json_to_size(member) : fallback;
}

size_t json_to_size(const Json* number) {
    return (size_t)(number && number->number >= 0 && number->number < 0x1p53 ? number->number : 0x1p53);
}
