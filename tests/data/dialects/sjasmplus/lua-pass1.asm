 lua pass1
 n=6 sj.insert_label('k',n) -- it's; not: a comment
 endlua
 lua allpass
 sj.add_byte(n+1)
 endlua
 db k
