pub mod code_page;
