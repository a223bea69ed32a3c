// A table of strings, and then a tree of elements whose names and attributes index it. As XML:
//
//     <class name="jdk.types.StackTrace" id="188">
//       <field name="truncated" class="4"/>
//       <field name="frames" class="189" dimension="1"/>
//     </class>
#include "format/jfr/metadata.h"

#include "format/jfr/wire.h"

enum { LONGEST_ID = 20, DIRECT_IDS = 256 };

static const struct {
    const char *text;
    enum jfr_name name;
} field_names[] = {
    {"startTime", JFR_START_TIME},
    {"eventThread", JFR_THREAD},
    {"sampledThread", JFR_THREAD},
    {"stackTrace", JFR_STACK_TRACE},
    {"state", JFR_STATE},
    {"duration", JFR_DURATION},
    // No event that is read has two of these.
    {"amount", JFR_AMOUNT},
    {"lostSamples", JFR_AMOUNT},
    {"samples", JFR_AMOUNT},
    {"samplingPeriod", JFR_AMOUNT},
    {"size", JFR_AMOUNT},
    {"weight", JFR_AMOUNT},

    {"allocationSize", JFR_ALLOCATION_SIZE},
    {"tlabSize", JFR_TLAB_SIZE},
    {"id", JFR_ID},
    {"value", JFR_VALUE},
    {"truncated", JFR_TRUNCATED},
    {"frames", JFR_FRAMES},
    {"method", JFR_METHOD},
    {"lineNumber", JFR_LINE},
    {"type", JFR_TYPE},
    {"name", JFR_NAME},
    {"descriptor", JFR_DESCRIPTOR},
    {"hidden", JFR_HIDDEN},
    {"osName", JFR_OS_NAME},
    {"osThreadId", JFR_OS_ID},
    {"javaName", JFR_JAVA_NAME},
    {"javaThreadId", JFR_JAVA_ID},
    {"virtual", JFR_VIRTUAL},
};

static const struct {
    const char *text;
    enum jfr_form form;
} primitives[] = {
    {"boolean", JFR_FORM_BYTE}, {"byte", JFR_FORM_BYTE},     {"char", JFR_FORM_VARINT},
    {"short", JFR_FORM_VARINT}, {"int", JFR_FORM_VARINT},    {"long", JFR_FORM_VARINT},
    {"float", JFR_FORM_FLOAT},  {"double", JFR_FORM_DOUBLE}, {"java.lang.String", JFR_FORM_STRING},
};

struct metadata_parser {
    struct jfr_metadata *metadata;
    struct cursor cursor;
    VEC(struct span) strings;
};

// The attributes of one element.
struct attributes {
    struct span name;
    uint64_t id, class;
    bool is_array, is_key;
};

static struct idmap_key key_of(uint64_t id)
{
    return idmap_wide_key((uint32_t)(id % DIRECT_IDS), id);
}

static void read_strings(struct metadata_parser *parser)
{
    struct intern *table = &parser->metadata->strings;
    struct buf text = {0};
    for (uint64_t count = jfr_varint(&parser->cursor), key; count && !parser->cursor.overrun;
         count--) {
        text.size = 0;
        jfr_string(&parser->cursor, &text, &key);
        VEC_PUSH(parser->strings, intern_get(table, intern_add(table, buf_span(&text))));
    }
    buf_free(&text);
}

static struct span next_string(struct metadata_parser *parser)
{
    uint64_t index = jfr_varint(&parser->cursor);
    if (index < parser->strings.count)
        return parser->strings.at[index];
    parser->cursor.overrun = true;
    return span_of("");
}

static uint64_t parse_id(struct span text)
{
    uint64_t id;
    return text.size <= LONGEST_ID && span_to_number(text, &id) ? id : UINT64_MAX;
}

static struct attributes read_attributes(struct metadata_parser *parser)
{
    struct attributes found = {span_of(""), UINT64_MAX, UINT64_MAX};
    for (uint64_t count = jfr_varint(&parser->cursor); count && !parser->cursor.overrun; count--) {
        struct span key = next_string(parser), value = next_string(parser);
        if (span_is(key, "name"))
            found.name = value;
        else if (span_is(key, "id"))
            found.id = parse_id(value);
        else if (span_is(key, "class"))
            found.class = parse_id(value);
        found.is_array |= span_is(key, "dimension") && !span_is(value, "0");
        found.is_key |= span_is(key, "constantPool");
    }
    return found;
}

static void add_type(struct jfr_metadata *metadata, struct attributes attributes)
{
    struct jfr_type type = {attributes.name, JFR_FORM_UNKNOWN, (uint32_t)metadata->fields.count};
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (span_is(type.name, primitives[i].text))
            type.form = primitives[i].form;
    idmap_set(&metadata->ids, key_of(attributes.id), (uint32_t)metadata->types.count);
    VEC_PUSH(metadata->types, type);
}

// Elements come before their children, so a field is of the last class.
static void add_field(struct jfr_metadata *metadata, struct attributes attributes)
{
    struct jfr_field field = {JFR_OTHER, attributes.class, .is_array = attributes.is_array,
                              attributes.is_key};
    for (size_t i = 0; i < COUNT_OF(field_names); i++)
        if (span_is(attributes.name, field_names[i].text))
            field.name = field_names[i].name;
    VEC_PUSH(metadata->fields, field);
    VEC_LAST(metadata->types).form = JFR_FORM_FIELDS;
    VEC_LAST(metadata->types).field_count++;
}

static void read_elements(struct metadata_parser *parser)
{
    for (uint64_t pending = 1; pending > 0 && !parser->cursor.overrun; pending--) {
        struct span name = next_string(parser);
        struct attributes attributes = read_attributes(parser);
        if (span_is(name, "class"))
            add_type(parser->metadata, attributes);
        else if (span_is(name, "field") && parser->metadata->types.count)
            add_field(parser->metadata, attributes);
        pending = add_saturating(pending, jfr_varint(&parser->cursor));
    }
}

static void link_fields(struct jfr_metadata *metadata)
{
    for (size_t i = 0; i < metadata->fields.count; i++) {
        struct jfr_field *field = &metadata->fields.at[i];
        field->type = jfr_metadata_find(metadata, field->type_id);
        if (field->type != NO_ID)
            field->form = field->is_key ? JFR_FORM_VARINT : metadata->types.at[field->type].form;
    }
}

bool jfr_metadata_read(struct jfr_metadata *metadata, struct cursor body)
{
    struct metadata_parser parser = {metadata, body};
    jfr_varint(&parser.cursor); // start time
    jfr_varint(&parser.cursor); // duration
    jfr_varint(&parser.cursor); // version
    read_strings(&parser);
    read_elements(&parser);
    link_fields(metadata);
    free(parser.strings.at);
    return !parser.cursor.overrun;
}

uint32_t jfr_metadata_find(const struct jfr_metadata *metadata, uint64_t id)
{
    return idmap_find(&metadata->ids, key_of(id));
}

void jfr_metadata_free(struct jfr_metadata *metadata)
{
    free(metadata->types.at);
    free(metadata->fields.at);
    idmap_free(&metadata->ids);
    intern_free(&metadata->strings);
}
