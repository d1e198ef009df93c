/* Reads and writes lists and trees for the C and C++ drivers. It comes after the solution, which may define their
   nodes. CP_LIST and CP_TREE name the types that the function uses. */

#if defined CP_LIST || defined CP_TREE
#ifdef __cplusplus
template <class cp_Node> static cp_Node *cp_new_node(cp_Int cp_value) {
    if constexpr (requires { new cp_Node(cp_value); }) return new cp_Node(cp_value);
    else return new cp_Node();
}
#define CP_NEW_NODE(type, value) cp_new_node<type>(value)
#else
#define CP_NEW_NODE(type, value) (type *)__builtin_calloc(1, sizeof(type))
#endif

/* Nodes in the order in which they are read or written. A null stands for a missing child. */
static void **cp_nodes;
static cp_Long cp_node_count, cp_node_room;

static void cp_add_node(const void *cp_node) {
    if (cp_node_count == cp_node_room) {
        cp_node_room = 2 * cp_node_room + 16;
        cp_nodes = (void **)__builtin_realloc(cp_nodes, cp_node_room * sizeof *cp_nodes);
    }
    cp_nodes[cp_node_count++] = (void *)cp_node;
}

static cp_Bool cp_has_repeated_node(void) {
    cp_Long cp_slots = 2 * cp_node_count + 1;
    void **cp_seen = CP_ALLOCATE(void *, cp_slots);
    cp_Bool cp_found = 0;
    for (cp_Long cp_i = 0; cp_i < cp_node_count && !cp_found; cp_i++) {
        if (!cp_nodes[cp_i]) continue;
        cp_Long cp_slot = ((cp_Long)cp_nodes[cp_i] * 0x9e3779b97f4a7c15ull >> 16) % cp_slots;
        while (cp_seen[cp_slot] && cp_seen[cp_slot] != cp_nodes[cp_i]) cp_slot = (cp_slot + 1) % cp_slots;
        cp_found = cp_seen[cp_slot] != 0;
        cp_seen[cp_slot] = cp_nodes[cp_i];
    }
    __builtin_free(cp_seen);
    return cp_found;
}

/* Looks only at each power of two, so that a walk stays linear. */
static cp_Bool cp_is_in_cycle(cp_Long cp_steps) { return !(cp_steps & (cp_steps - 1)) && cp_has_repeated_node(); }

#define CP_WRITE_NODES(type) \
    while (cp_node_count && !cp_nodes[cp_node_count - 1]) cp_node_count--; \
    if (cp_has_repeated_node()) { \
        cp_write_Line("cycle"); \
        return; \
    } \
    cp_write_Long(cp_node_count); \
    for (cp_Long cp_i = 0; cp_i < cp_node_count; cp_i++) { \
        cp_write_Line(cp_nodes[cp_i] ? " " : " null"); \
        if (cp_nodes[cp_i]) cp_write_Long(((type *)cp_nodes[cp_i])->val); \
    }
#endif

#ifdef CP_LIST
static inline CP_LIST *cp_read_ListNode(void) {
    CP_LIST *cp_head = 0;
    CP_LIST **cp_place = &cp_head;
    for (cp_Long cp_left = cp_read_Long(); cp_left > 0; cp_left--) {
        cp_Int cp_value = cp_read_Int();
        *cp_place = CP_NEW_NODE(CP_LIST, cp_value);
        (*cp_place)->val = cp_value;
        cp_place = &(*cp_place)->next;
    }
    *cp_place = 0;
    return cp_head;
}

static inline void cp_write_ListNode(const CP_LIST *cp_node) {
    for (cp_node_count = 0; cp_node && !cp_is_in_cycle(cp_node_count); cp_node = cp_node->next) cp_add_node(cp_node);
    CP_WRITE_NODES(CP_LIST)
}
#endif

#ifdef CP_TREE
static inline CP_TREE *cp_read_TreeNode(void) {
    cp_Long cp_length = cp_read_Long();
    cp_node_count = 0;
    for (cp_Long cp_i = 0; cp_i < cp_length; cp_i++) {
        if (cp_skips_null()) continue;
        cp_Int cp_value = cp_read_Int();
        CP_TREE *cp_node = CP_NEW_NODE(CP_TREE, cp_value);
        cp_node->val = cp_value;
        cp_node->left = cp_node->right = 0;
        cp_add_node(cp_node);
        if (!cp_i) continue;
        CP_TREE *cp_parent = (CP_TREE *)cp_nodes[(cp_i - 1) / 2];
        *(cp_i % 2 ? &cp_parent->left : &cp_parent->right) = cp_node;
    }
    return cp_node_count ? (CP_TREE *)cp_nodes[0] : 0;
}

static inline void cp_write_TreeNode(const CP_TREE *cp_root) {
    cp_node_count = 0;
    cp_add_node(cp_root);
    for (cp_Long cp_i = 0; cp_i < cp_node_count && !cp_is_in_cycle(cp_i); cp_i++) {
        CP_TREE *cp_node = (CP_TREE *)cp_nodes[cp_i];
        if (cp_node) cp_add_node(cp_node->left), cp_add_node(cp_node->right);
    }
    CP_WRITE_NODES(CP_TREE)
}
#endif
