 machine 68030
 movec vbr,a1
 movec d0,cacr
 linea 10
