#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// memory_limit returns the bytes at which the parse of a text of some length is stopped.
size_t memory_limit(uint32_t length);

// What the walk does with a grammar symbol.
enum { KEEP, SKIP, LEAF };

typedef enum { PARSED, STOPPED, TOO_DEEP, NO_MEMORY } Outcome;

// A node in pre-order. Its descendants are the nodes before the index `after`.
typedef struct {
  uint16_t symbol, field;
  uint32_t start, end, after;
} FlatNode;

typedef struct {
  FlatNode *nodes; // the caller frees them
  uint32_t count;
  bool has_errors;
  Outcome outcome;
} FlatTree;

FlatTree flat_parse(const void *language, const char *text, uint32_t length, const uint8_t *actions,
                    uint32_t action_count, uint32_t max_depth, const int32_t *stop);

// first_error_row returns the row, from 0, at which the parser first has to recover, or -1.
int32_t first_error_row(const void *language, const char *text, uint32_t length);

// The binding ships no header that another package can include, so what is used of
// tree_sitter/api.h is declared again. Compare it with that file when upgrading.
uint32_t ts_language_symbol_count(const void *);
const char *ts_language_symbol_name(const void *, uint16_t);
int ts_language_symbol_type(const void *, uint16_t);
uint32_t ts_language_field_count(const void *);
const char *ts_language_field_name_for_id(const void *, uint16_t);
