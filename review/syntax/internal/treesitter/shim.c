#include "shim.h"
#include "arena.h"
#include <stdlib.h>
#include <string.h>

typedef struct { uint32_t row, column; } TSPoint;
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
typedef struct { void *payload; uint32_t offset; bool has_error; } TSParseState;
typedef struct { void *payload; bool (*progress)(TSParseState *); } TSParseOptions;
typedef struct {
  void *payload;
  const char *(*read)(void *, uint32_t, TSPoint, uint32_t *);
  int encoding;
  void *decode;
} TSInput;

typedef struct { void *payload; void (*log)(void *, int, const char *); } TSLogger;

void *ts_parser_new(void);
void ts_parser_delete(void *);
void ts_parser_set_logger(void *, TSLogger);
bool ts_parser_set_language(void *, const void *);
void *ts_parser_parse_with_options(void *, const void *, TSInput, TSParseOptions);
TSNode ts_tree_root_node(const void *);
uint16_t ts_node_symbol(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint32_t ts_node_descendant_count(TSNode);
bool ts_node_has_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

typedef struct { const char *bytes; uint32_t length; const int32_t *stop; } Text;

static bool stopped(const Text *text) { return __atomic_load_n(text->stop, __ATOMIC_RELAXED); }

// The text must not seem to end early, even to stop a parse: the lexer then reads a null pointer.
static const char *read_text(void *payload, uint32_t offset, TSPoint point, uint32_t *count) {
  const Text *text = payload;
  if (offset >= text->length) {
    *count = 0;
    return "";
  }
  *count = text->length - offset;
  return text->bytes + offset;
}

// Ambiguous text can take a thousand times its size, and recovering from a few syntax errors far more. The limit grows
// with the text, so that such a parse of a small file ends soon.
size_t memory_limit(uint32_t length) {
  const uint64_t least = 128 << 20, per_byte = 2048, most = 1 << 30;
  uint64_t limit = least + per_byte * length;
  return limit < most ? limit : most;
}

static bool should_stop(TSParseState *state) {
  const Text *text = state->payload;
  return stopped(text) || arena_size() > memory_limit(text->length);
}

// While a node is open, its `after` holds its parent's index, so the walk needs no stack.
static Outcome flatten(TSTreeCursor *cursor, const uint8_t *actions, uint32_t action_count,
                       uint32_t max_depth, FlatTree *flat) {
  uint32_t open = 0, depth = 0;
  for (;;) {
    TSNode node = ts_tree_cursor_current_node(cursor);
    uint16_t symbol = ts_node_symbol(node);
    uint8_t action = symbol < action_count ? actions[symbol] : KEEP;
    if (action != SKIP) {
      uint32_t index = flat->count++;
      flat->nodes[index] = (FlatNode){symbol, ts_tree_cursor_current_field_id(cursor),
                                      ts_node_start_byte(node), ts_node_end_byte(node), index + 1};
      if (action == KEEP && ts_tree_cursor_goto_first_child(cursor)) {
        if (++depth > max_depth) return TOO_DEEP;
        flat->nodes[index].after = open;
        open = index;
        continue;
      }
    }
    while (!ts_tree_cursor_goto_next_sibling(cursor)) {
      if (!ts_tree_cursor_goto_parent(cursor)) return PARSED;
      uint32_t parent = flat->nodes[open].after;
      flat->nodes[open].after = flat->count;
      open = parent;
      depth--;
    }
  }
}

FlatTree flat_parse(const void *language, const char *bytes, uint32_t length, const uint8_t *actions,
                    uint32_t action_count, uint32_t max_depth, const int32_t *stop) {
  FlatTree flat = {.outcome = STOPPED};
  Text text = {bytes, length, stop};
  // A parser that was stopped aborts the process when it is used again, so each parse has its own.
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  void *tree = ts_parser_parse_with_options(parser, NULL, (TSInput){&text, read_text, 0, NULL},
                                            (TSParseOptions){&text, should_stop});
  ts_parser_delete(parser); // a grammar's scanner has memory outside the arena
  if (!tree && !stopped(&text)) flat.outcome = NO_MEMORY;
  if (tree && !stopped(&text)) {
    TSNode root = ts_tree_root_node(tree);
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    flat.has_errors = ts_node_has_error(root);
    flat.nodes = malloc(sizeof(FlatNode) * ts_node_descendant_count(root));
    flat.outcome = flat.nodes ? flatten(&cursor, actions, action_count, max_depth, &flat) : NO_MEMORY;
  }
  arena_clear();
  return flat;
}

typedef struct { int32_t row, found; } Trouble;

// Only the log tells where an error is met: the error node that recovery builds may start far earlier.
static void watch_log(void *payload, int type, const char *line) {
  Trouble *trouble = payload;
  if (trouble->found) return;
  const char *row = strncmp(line, "process version", 15) == 0 ? strstr(line, "row:") : NULL;
  if (row) trouble->row = atoi(row + 4);
  trouble->found = strncmp(line, "resume version", 14) == 0;
}

int32_t first_error_row(const void *language, const char *bytes, uint32_t length) {
  Trouble trouble = {0, 0};
  Text text = {bytes, length, &trouble.found};
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_logger(parser, (TSLogger){&trouble, watch_log});
  ts_parser_parse_with_options(parser, NULL, (TSInput){&text, read_text, 0, NULL}, (TSParseOptions){&text, should_stop});
  ts_parser_delete(parser);
  arena_clear();
  return trouble.found ? trouble.row : -1;
}
