//! The kinds of node that the grammars have in common.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Root,
    Include,
    /// A macro with no parameters, or a member of an enumeration.
    Constant,
    Function,
    Parameter,
    Block,
    If,
    Else,
    While,
    For,
    ForEach,
    Switch,
    Case,
    /// An expression that stands as a statement.
    Simple,
    Return,
    Jump,
    Declaration,
    /// One variable of a declaration, with its value if it has one.
    Declarator,
    ArrayDeclarator,
    Assign,
    Increment,
    Binary,
    Unary,
    Ternary,
    Call,
    Arguments,
    Subscript,
    Member,
    Brackets,
    /// Values between braces or square brackets.
    List,
    Name,
    /// The name of a member.
    Field,
    Number,
    Char,
    Text,
    Truth,
    Type,
    /// Punctuation, an operator or a keyword.
    Token,
    Other,
}

impl Kind {
    pub(super) fn of(name: &str) -> Self {
        match name {
            "translation_unit" | "program" | "module" => Self::Root,
            "preproc_include" => Self::Include,
            "preproc_def" | "enumerator" => Self::Constant,
            "function_definition" | "method_declaration" | "constructor_declaration" => Self::Function,
            "parameter_declaration" | "formal_parameter" => Self::Parameter,
            "compound_statement" | "block" => Self::Block,
            "if_statement" | "elif_clause" => Self::If,
            "else_clause" => Self::Else,
            "while_statement" | "do_statement" => Self::While,
            "for_statement" => Self::For,
            "for_range_loop" | "enhanced_for_statement" | "for_in_clause" => Self::ForEach,
            "switch_statement" | "switch_expression" => Self::Switch,
            "case_statement" | "switch_block_statement_group" => Self::Case,
            "expression_statement" => Self::Simple,
            "return_statement" => Self::Return,
            "break_statement" | "continue_statement" => Self::Jump,
            "declaration" | "local_variable_declaration" | "field_declaration" => Self::Declaration,
            "init_declarator" | "variable_declarator" => Self::Declarator,
            "array_declarator" => Self::ArrayDeclarator,
            "assignment_expression" | "assignment" | "augmented_assignment" => Self::Assign,
            "update_expression" => Self::Increment,
            "binary_expression" | "binary_operator" | "boolean_operator" | "comparison_operator" => Self::Binary,
            "unary_expression" | "unary_operator" | "not_operator" | "pointer_expression" => Self::Unary,
            "conditional_expression" | "ternary_expression" => Self::Ternary,
            "call_expression" | "call" | "method_invocation" => Self::Call,
            "argument_list" => Self::Arguments,
            "subscript_expression" | "array_access" | "subscript" => Self::Subscript,
            "field_expression" | "field_access" | "attribute" => Self::Member,
            "parenthesized_expression" | "condition_clause" => Self::Brackets,
            "initializer_list" | "array_initializer" | "list" => Self::List,
            "identifier" => Self::Name,
            "field_identifier" => Self::Field,
            "number_literal" | "integer" | "float" | "decimal_integer_literal" | "decimal_floating_point_literal" => {
                Self::Number
            }
            "char_literal" | "character_literal" => Self::Char,
            "string_literal" | "string" => Self::Text,
            "true" | "false" => Self::Truth,
            "primitive_type" | "sized_type_specifier" | "integral_type" | "floating_point_type" | "type" => Self::Type,
            _ => Self::Other,
        }
    }

    pub fn is_loop(self) -> bool {
        matches!(self, Self::While | Self::For | Self::ForEach)
    }

    /// A statement with no other inside it, which declares nothing.
    pub fn is_plain_statement(self) -> bool {
        matches!(self, Self::Simple | Self::Return | Self::Jump)
    }

    pub fn is_statement(self) -> bool {
        self.is_plain_statement()
            || self.is_loop()
            || matches!(self, Self::Block | Self::If | Self::Switch | Self::Declaration)
    }
}
