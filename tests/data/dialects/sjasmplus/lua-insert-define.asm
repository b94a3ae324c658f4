 lua allpass
 sj.insert_define(" X ","5")
 endlua
 db X
