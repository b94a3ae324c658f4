 define P fo
foo equ 4
 db P _ o,__LINE__,__COUNTER__,__COUNTER__
