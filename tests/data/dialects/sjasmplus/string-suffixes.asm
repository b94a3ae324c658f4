 db "ab"Z,'c'C,"d".."e",'a'|128,"\e"
