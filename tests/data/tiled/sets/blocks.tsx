<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="blocks" tilewidth="16" tileheight="16" spacing="2" margin="1" tilecount="6" columns="3">
 <image source="blocks.png" trans="ff00ff" width="54" height="36"/>
 <tile id="0"><properties><property name="collidable" type="bool" value="true"/></properties></tile>
 <tile id="1"><properties><property name="collidable" type="bool" value="true"/></properties></tile>
 <tile id="2">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0"><polygon points="0,0 4,0 4,12 12,12 12,16 0,16"/></object>
  </objectgroup>
 </tile>
 <tile id="3" type="plank">
  <properties><property name="one_way" type="bool" value="true"/></properties>
  <objectgroup draworder="index" id="2"><object id="1" x="0" y="0" width="16" height="4"/></objectgroup>
 </tile>
 <tile id="4">
  <animation><frame tileid="4" duration="500"/><frame tileid="5" duration="500"/></animation>
 </tile>
</tileset>
