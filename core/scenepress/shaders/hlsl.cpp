#include "scenepress/shaders/hlsl.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <vector>

namespace scenepress {
namespace {

/// Rewriting adds text around a token, so that later steps still see the source's.
struct Token {
    std::string_view space; ///< and comments, before it
    std::string_view source;
    std::string text;
    /// Starts or ends a line of the preprocessor, or ends a macro's name and parameters.
    bool is_boundary = false;
};

bool is_word_letter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// Words, numbers, operators, and the parts of the preprocessor's lines that are not code.
class Lexer {
public:
    explicit Lexer(std::string_view source) : rest_(source) {}

    std::vector<Token> run() {
        std::vector<Token> tokens;
        do {
            const std::string_view space = take(space_length());
            const bool ends_macro = is_in_macro_ && rest_.starts_with('\n');
            const bool is_directive = !is_in_macro_ && rest_.starts_with('#');
            is_in_macro_ = is_in_macro_ && !ends_macro;
            const std::string_view source = take(is_directive ? directive_length() : token_length());
            tokens.push_back({space, source, std::string(source), ends_macro || is_directive});
        } while (!tokens.back().source.empty());
        return tokens;
    }

private:
    std::string_view take(size_t length) {
        const std::string_view taken = rest_.substr(0, length);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    size_t end_of(std::string_view mark, size_t from) const {
        return std::min(rest_.find(mark, from), rest_.size());
    }

    size_t end_of_word(size_t from) const {
        return std::find_if_not(rest_.begin() + from, rest_.end(), is_word_letter) - rest_.begin();
    }

    size_t space_length() const {
        size_t at = 0;
        while (at < rest_.size() && !(is_in_macro_ && rest_[at] == '\n')) {
            const std::string_view here = rest_.substr(at);
            if (here.starts_with("//")) {
                at = end_of("\n", at);
            } else if (here.starts_with("/*")) {
                at = end_of("*/", at + 2) + 2;
            } else if (here.starts_with('\\')) {
                at = end_of("\n", at) + 1;
            } else if (std::isspace(static_cast<unsigned char>(here[0])) != 0) {
                ++at;
            } else {
                break;
            }
        }
        return at;
    }

    /// A macro's name is left to `token_length`, so that it is renamed with its uses.
    size_t directive_length() {
        const size_t start = std::min(rest_.find_first_not_of(" \t", 1), rest_.size());
        is_in_macro_ = rest_.substr(start).starts_with("define");
        return is_in_macro_ ? end_of_word(start) : end_of("\n", 0);
    }

    size_t token_length() const {
        if (!rest_.empty() && is_word_letter(rest_[0])) {
            return end_of_word(0);
        }
        for (const std::string_view sign :
             {"<<=", ">>=", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%="}) {
            if (rest_.starts_with(sign)) {
                return sign.size();
            }
        }
        return 1;
    }

    std::string_view rest_;
    bool is_in_macro_ = false;
};

/// Marks the end of each macro's name and parameters.
void mark_macro_heads(std::vector<Token>& tokens) {
    for (size_t i = 0; i + 2 < tokens.size(); ++i) {
        if (tokens[i].source.starts_with('#') && tokens[i].source.ends_with("define")) {
            size_t last = i + 1;
            const bool has_parameters = tokens[last + 1].source == "(" && tokens[last + 1].space.empty();
            while (has_parameters && last + 1 < tokens.size() && tokens[last].source != ")") {
                ++last;
            }
            tokens[last].is_boundary = true;
        }
    }
}

/// 1 for an opening bracket and -1 for a closing one.
int nesting(const Token& token) {
    return token.source == "(" || token.source == "["   ? 1
           : token.source == ")" || token.source == "]" ? -1
                                                        : 0;
}

/// The last token of the operand of `==` or `!=` that lies in `direction`, which is 1 or -1.
size_t end_of_operand(const std::vector<Token>& tokens, size_t at, int direction) {
    static const std::set<std::string_view> looser{
        ",",  ";",  "{",  "}",  "?",  ":",   "&",   "|",      "^", "=",
        "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "return", ""};
    for (int depth = 0; at > 0 && at + 1 < tokens.size(); at += direction) {
        const Token& next = tokens[at + direction];
        depth += direction * nesting(next);
        // A chain of comparisons groups from the left.
        const bool is_chained = direction > 0 && (next.source == "==" || next.source == "!=");
        if (next.is_boundary || depth < 0 || (depth == 0 && (looser.contains(next.source) || is_chained))) {
            break;
        }
    }
    return at;
}

/// HLSL compares vectors component by component.
void reduce_comparison(std::vector<Token>& tokens, size_t at) {
    const size_t last = end_of_operand(tokens, at, 1);
    const bool is_with_number =
        last == at + 1 && std::isdigit(static_cast<unsigned char>(tokens[last].source[0])) != 0;
    if (!is_with_number) {
        tokens[end_of_operand(tokens, at, -1)].text.insert(0,
                                                           tokens[at].source == "==" ? "sp_all(" : "sp_any(");
        tokens[last].text += ')';
    }
}

/// HLSL's constructors neither repeat a scalar nor shorten a vector, but its casts do both.
void cast_if_one_argument(std::vector<Token>& tokens, size_t type) {
    int depth = 0;
    for (size_t at = type + 1; at < tokens.size() && !(depth == 1 && tokens[at].source == ","); ++at) {
        depth += nesting(tokens[at]);
        if (depth == 0) {
            tokens[type].text = "((" + tokens[type].text + ")";
            tokens[at].text += ')';
            return;
        }
    }
}

/// Empty if the word is not a vector type.
std::string vector_type(std::string_view word) {
    for (const auto& [glsl, hlsl] : {std::pair{"vec", "float"}, {"ivec", "int"}, {"uvec", "uint"}}) {
        if (word.size() > 1 && word.substr(0, word.size() - 1) == glsl && word.back() >= '2' &&
            word.back() <= '4') {
            return std::string(hlsl) + word.back();
        }
    }
    return "";
}

std::string renamed(std::string_view word) {
    static const std::map<std::string_view, const char*> functions{{"mix", "lerp"},
                                                                   {"fract", "frac"},
                                                                   {"inversesqrt", "rsqrt"},
                                                                   {"roundEven", "round"},
                                                                   {"sign", "sp_sign"},
                                                                   {"floatBitsToUint", "asuint"},
                                                                   {"floatBitsToInt", "asint"},
                                                                   {"uintBitsToFloat", "asfloat"},
                                                                   {"intBitsToFloat", "asfloat"}};
    // HLSL's keywords that are free in GLSL and C++, and the functions that this file calls on.
    static const std::set<std::string_view> taken{
        "asfloat",   "asint",           "asuint",     "cbuffer", "column_major", "compile",   "dword",
        "frac",      "groupshared",     "indices",    "lerp",    "line",         "lineadj",   "linear",
        "matrix",    "nointerpolation", "packoffset", "pass",    "payload",      "point",     "primitives",
        "row_major", "rsqrt",           "snorm",      "string",  "tbuffer",      "technique", "texture",
        "triangle",  "triangleadj",     "unorm",      "vector",  "vertices"};
    const auto function = functions.find(word);
    return function != functions.end() ? function->second
                                       : std::string(word) + (taken.contains(word) ? "_" : "");
}

} // namespace

std::string to_hlsl(std::string_view glsl) {
    std::vector<Token> tokens = Lexer(glsl).run();
    mark_macro_heads(tokens);
    int depth = 0;
    for (size_t i = 0; i + 1 < tokens.size(); ++i) {
        Token& token = tokens[i];
        depth += nesting(token) + (token.source == "{" ? 1 : 0) - (token.source == "}" ? 1 : 0);
        if (const std::string type = vector_type(token.source); !type.empty()) {
            token.text = type;
            if (tokens[i + 1].source == "(") {
                cast_if_one_argument(tokens, i);
            }
        } else if (token.source == "uint64_t" && tokens[i + 1].source == "(") {
            token.text = "sp_widen";
        } else if (token.source == "const" && depth == 0) {
            token.text = "static const"; // or else it would be a uniform
        } else if (!token.source.empty() && is_word_letter(token.source[0])) {
            token.text = renamed(token.source);
        }
    }
    std::string hlsl;
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].source == "==" || tokens[i].source == "!=") {
            reduce_comparison(tokens, i);
        }
    }
    for (const Token& token : tokens) {
        hlsl.append(token.space) += token.text;
    }
    return hlsl;
}

} // namespace scenepress
