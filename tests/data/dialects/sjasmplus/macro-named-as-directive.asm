 macro section
 db 1
 endm
 section
incpng db 2
