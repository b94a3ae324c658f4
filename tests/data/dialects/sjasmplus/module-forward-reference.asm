x equ 1
 module m
 db x
x equ 2
 endmodule
