 encoding "dos"
 db "Àÿ¨"
